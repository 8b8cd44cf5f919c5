"""Splitters and their renderers. The format `name` is declared in the module of that name."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from stillroom import spec
from stillroom.formats.document import FORMATS, Content, Document


def splitter(name: str) -> Callable[[Content, Any], Document | None]:
    """Imports only the parser that is needed. A splitter returns None for content that is not in its format."""
    import_module(f"{__name__}.{name}")
    return FORMATS[name].function


def every() -> list[spec.Operator[Any]]:
    spec.modules_of(__name__)
    return [FORMATS[name] for name in sorted(FORMATS)]
