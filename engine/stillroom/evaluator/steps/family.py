from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "Raise units towards the scores of their family, so that a function's body comes with its name or best part.",
        required=["parent", "sibling"],
        parent=spec.number("The share of its parent's score that a unit is raised to.", 0, 1),
        sibling=spec.number("The share of its best sibling's score that a unit is raised to.", 0, 1),
    ),
    "inherit: {parent: 0.8, sibling: 0.5}",
)
def inherit(scope: Scope, options: Options) -> None:
    scores, parents = scope.units.scores, scope.units.parents
    floors = {parent: scores[parent] * options["parent"] for parent in parents.values()}
    for child, parent in parents.items():
        floors[parent] = max(floors[parent], scores[child] * options["sibling"])
    for child, parent in parents.items():
        scores[child] = max(scores[child], floors[parent])
