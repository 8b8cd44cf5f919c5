"""Stillroom as an OpenClaw plugin: a JavaScript shim in `plugin/`, and the Python process that it talks to."""
