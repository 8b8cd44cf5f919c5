"""The operators that steps name. Each module of this package registers its own."""

from stillroom import spec

STEPS = spec.Registry()
spec.modules_of(__name__)
