"""Steps for units that have parents, such as the values of JSON and the paragraphs under a heading."""

from collections import defaultdict

from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "Discount units that come late among those with the same parent, and all that is under them.",
        required=["after", "power"],
        after=spec.integer("So many units under each parent keep their score. Those at zero or less do not count.", 1),
        power=spec.number("The nth has its score multiplied by `after` over n, to this power.", 0, 10),
        depth=spec.number("A further factor for each level of nesting; 1 unless given.", 0, 1),
    ),
    "fade: {after: 20, power: 1, depth: 0.9}",
)
def fade(scope: Scope, options: Options) -> None:
    scores, after, power, depth = scope.units.scores, options["after"], options["power"], options.get("depth", 1)
    factors, children = [1.0] * len(scores), [0] * len(scores)
    for index, parent in sorted(scope.units.parents.items()):
        nth = children[parent] = children[parent] + (scores[index] > 0)
        factors[index] = factor = factors[parent] * (depth if nth <= after else depth * (after / nth) ** power)
        scores[index] *= factor


@STEPS.declare(
    spec.record(
        "Let a unit that stands out raise the rest of its record, and of the records around that.",
        required=["record", "above", "share"],
        record=spec.text("The label of the units that start a record."),
        above=spec.number("The score from which a unit stands out.", 0, 1e6),
        share=spec.number("The share of that score that the units of the record gain.", 0, 1),
    ),
    "together: {record: item, above: 2, share: 0.5}",
)
def together(scope: Scope, options: Options) -> None:
    scores, parents, above = scope.units.scores, scope.units.parents, options["above"]
    outstanding = [index for index, score in enumerate(scores) if score >= above]
    if not outstanding:
        return
    owners = {index: index for index in scope.units.labels.get(options["record"], ())}
    for index, parent in sorted(parents.items()):
        if parent in owners:
            owners.setdefault(index, owners[parent])
    gains: dict[int, float] = defaultdict(float)
    for index in outstanding:
        gain, record = scores[index] * options["share"], owners.get(index)
        while record is not None and gains[record] < gain:
            gains[record] = gain
            record = owners.get(parents.get(record, -1))
    for index, record in owners.items():
        scores[index] += gains.get(record, 0)
