class StillroomError(Exception):
    """Anything that Stillroom refuses or cannot do. The message names the cause."""


class InputError(StillroomError, ValueError):
    """The caller's input is malformed or past a stated limit."""


class StoreError(StillroomError):
    """The store cannot be read or written."""


class UnknownRef(StillroomError, LookupError):
    """No original is stored under a ref."""
