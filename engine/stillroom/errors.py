from collections.abc import Iterator
from contextlib import contextmanager


class StillroomError(Exception):
    """Anything that Stillroom refuses or cannot do. The message names the cause."""


class InputError(StillroomError, ValueError):
    """The caller's input is malformed or past a stated limit."""


class StoreError(StillroomError):
    """The store cannot be read or written."""


class UnknownRef(StillroomError, LookupError):
    """No original is stored under a ref."""


class OutOfTime(StillroomError, TimeoutError):
    """A policy's patterns took longer than it allows."""


@contextmanager
def in_time(work: str) -> Iterator[None]:
    """Names the work and the setting, where a timeout reaches the caller."""
    try:
        yield
    except TimeoutError:
        raise OutOfTime(f"{work} ran out of time (settings.evaluator.timeout_ms)") from None


def reason_of(error: Exception) -> str:
    """What may be said of an error. A library's message may quote the content, so only ours are repeated."""
    return str(error) if isinstance(error, StillroomError) else type(error).__name__
