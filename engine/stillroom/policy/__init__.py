"""Finds, checks and resolves policy files."""
