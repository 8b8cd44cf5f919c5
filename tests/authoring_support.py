"""Runs `stillroom policy` and its parts in the test's own process, which is several times quicker."""

from click.testing import CliRunner

from stillroom.authoring.subjects import Subject
from stillroom.cli import main
from stillroom.policy import yamlfile
from stillroom.policy.layers import Layers


def subject_of(text):
    draft = yamlfile.parse(text, "policy.yaml")
    return Subject.of(Layers(draft), [draft])


def stillroom(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def policy(*words):
    return stillroom("policy", *words)
