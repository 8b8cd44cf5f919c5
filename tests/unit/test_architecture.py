"""Imports point one way: see docs/architecture.md."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "engine" / "stillroom"
# A part may import only from the rows below its own.
LAYERS = [
    "__main__",
    "cli",
    "ui testing hosts replay",
    "authoring __init__",
    "engine",
    "assembly",
    "history",
    "capsule prefilter pacer tiers",
    "agent",
    "results writes",
    "distill redact recall markers summaries",
    "policy store endpoint",
    "formats",
    "evaluator messages",
    "tokens arguments",
    "errors spec paths files version",
]
DEPTH = {part: depth for depth, row in enumerate(LAYERS) for part in row.split()}


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", sorted({path.stem for path in PACKAGE.iterdir()} - {"__pycache__", "py"}))
def test_imports_point_down(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    used = {name.split(".")[1] for file in files for name in imported(file) if name.startswith("stillroom.")}
    assert {name for name in used - {part} if DEPTH[name] <= DEPTH[part]} == set()


def test_the_evaluator_has_no_clock_and_no_io():
    used = {name.partition(".")[0] for file in PACKAGE.glob("evaluator/**/*.py") for name in imported(file)}
    assert used.isdisjoint({"time", "datetime", "random", "pathlib", "sqlite3", "logging", "socket", "subprocess"})
