"""Steps for units that have a structure: parents and children, or sizes that differ widely."""

from collections import Counter

from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "Add to each unit a share of its family's scores, so that a function's body comes with its name or best part.",
        required=["parent", "sibling"],
        parent=spec.number("The share of its parent's score, with what the parent has inherited.", 0, 1),
        sibling=spec.number("The share of the best score among its parent's children that have none themselves.", 0, 1),
    ),
    "inherit: {parent: 0.8, sibling: 0.5}",
)
def inherit(scope: Scope, options: Options) -> None:
    scores, parents = scope.units.scores, scope.units.parents
    best = dict.fromkeys(parents.values(), 0.0)
    for child, parent in parents.items():
        if child not in best:
            best[parent] = max(best[parent], scores[child])
    for child, parent in parents.items():
        scores[child] += scores[parent] * options["parent"] + best[parent] * options["sibling"] * (child not in best)


@STEPS.declare(
    spec.record(
        "Discount a parent's later children, so that every file or folder gets a turn before one gets many.",
        required=["power"],
        power=spec.number("The nth child has its score divided by n to this power.", 0, 10),
    ),
    "taper: {power: 0.5}",
)
def taper(scope: Scope, options: Options) -> None:
    seen = Counter[int]()
    for child, parent in scope.units.parents.items():
        seen[parent] += 1
        scope.units.scores[child] /= seen[parent] ** options["power"]


@STEPS.declare(
    spec.record(
        "Scale scores by size. The packer prefers cheap units; this keeps it from taking only a body's short parts.",
        required=["power"],
        power=spec.number("A score is multiplied by the unit's size, relative to the mean, to this power.", 0, 2),
    ),
    "by_size: {power: 0.5}",
)
def by_size(scope: Scope, options: Options) -> None:
    units = scope.units
    sizes = [len(text) + 1 for text in units.shown or units.texts]
    mean = sum(sizes) / max(len(sizes), 1)
    units.scores[:] = [
        score * (size / mean) ** options["power"] for score, size in zip(units.scores, sizes, strict=True)
    ]
