"""Adapters that run the engine inside agent hosts."""
