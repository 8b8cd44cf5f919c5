"""Turns one tool result into a view within its budget. Nothing here does I/O."""
