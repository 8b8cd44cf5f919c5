"""Labels that no format gives, and files that are not there."""

from collections.abc import Iterator

from stillroom import formats
from stillroom.authoring.subjects import Subject
from stillroom.evaluator.program import Step
from stillroom.policy.problems import Problem, close_spelling, suggestion
from stillroom.spec import listed

_LABEL_KEYS = ("label", "record")


def labels(subject: Subject) -> Iterator[Problem]:
    """A group may serve rules with several formats, and other systems, which have labels of their own."""
    policy, given = subject.policy, {each.name: each.labels for each in formats.every()}
    of_any_format = sorted({label for each in given.values() for label in each})
    others = [entry for kind in policy.document["entries"] if kind != "rules" for entry in policy.entries(kind)]
    shared = {step.key for entry in others for step in entry.program.steps}
    for rule in policy.entries("rules"):
        for step in [*rule.program.steps, *policy.group("after-every-rule").steps]:
            if step.key in shared or not subject.file_of(step.key):
                continue
            if step.key.startswith("groups."):
                known, entry, lack = of_any_format, "", "no format gives the label"
            else:
                name, _ = rule.format
                known, entry, lack = given[name], rule.id, f"the format '{name}' gives no label"
            for label in _labels_in(step) - set(known):
                yield Problem(policy.origin(step.key), f"{lack} '{label}'", suggestion(label, known), entry, "label")


def _labels_in(step: Step) -> set[str]:
    return {label for key in _LABEL_KEYS for label in listed(step.options.get(key))}


def fixtures(subject: Subject) -> Iterator[Problem]:
    for test in subject.tests():
        if "file" not in test.source:
            continue
        path = test.file.folder / test.source["file"]
        if not path.is_file():
            beside = [each.name for each in path.parent.glob("*")]
            fix = close_spelling(path.name, beside) or "give its path from this policy file"
            yield Problem(test.place, f"there is no file '{test.source['file']}'", fix, test.entry.id, "missing-file")
