"""Checks of the public interface's arguments, so that a slip is named where it is made."""

from collections.abc import Iterable, Mapping

from stillroom.errors import InputError

_KINDS = {str: "a str", int: "a whole number", Mapping: "a mapping"}


def optional(kind: type, /, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            required(kind, name, value)


def required(kind: type, name: str, value: object) -> None:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"{name} must be {_KINDS[kind]}, not {type(value).__name__}")


def message_list(value: object) -> None:
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping):
        raise InputError(f"messages must be a list, not {type(value).__name__}")


def optional_budget(name: str, value: object) -> None:
    if value is not None and (not isinstance(value, int) or value < 1):
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
