"""Reads a text as JSON."""

import json
from typing import Any


def parse(text: str) -> Any:
    """The object or array that the text holds, or None."""
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except ValueError:
        return None
