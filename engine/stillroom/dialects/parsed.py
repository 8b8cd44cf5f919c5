"""Messages that a host of ours has parsed, and gives again with every request."""

from collections.abc import Callable, Iterable
from typing import Any

from stillroom.text.values import Json


class Parsed(dict[str, Any]):
    """It holds only JSON and nobody edits it, so what was found out about it once stays true."""

    unchanged_by: tuple[object, ...] = ()


def as_parsed(value: Any) -> Any:
    return Parsed(value) if type(value) is dict else value


def changed(messages: Iterable[Json], change: Callable[[Json], Json], key: object) -> list[Json]:
    """Each message after a change that leaves most as they are. `key` is all else that the change depends on."""

    def after(message: Json) -> Json:
        if (result := change(message)) is message and type(message) is Parsed:
            message.unchanged_by += (key,)
        return result

    return [each if type(each) is Parsed and key in each.unchanged_by else after(each) for each in messages]
