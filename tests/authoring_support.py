"""Runs `stillroom policy` in the test's own process, which is several times quicker."""

from click.testing import CliRunner

from stillroom.cli import main


def stillroom(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def policy(*words):
    return stillroom("policy", *words)
