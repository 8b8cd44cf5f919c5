from collections import defaultdict
from statistics import median_low

from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS
from stillroom.evaluator.steps.intent import relevant


@STEPS.declare(
    spec.record(
        "Like `relevant`, but only for what sets a unit apart from the others of its field. "
        "An intent that names a field, or a word that every record has, then singles out no record.",
        required=["weight", "field_ends", "margin"],
        weight=spec.number("What the most relevant unit gains at most.", 0, 1e6),
        field_ends=spec.text("Units that are the same up to this text are of one field."),
        margin=spec.number("So many times the median gain of a field is taken off each gain in it.", 0, 100),
    ),
    "contrast: {weight: 20, field_ends: ':', margin: 1.5}",
)
def contrast(scope: Scope, options: Options) -> None:
    units, before = scope.units, list(scope.units.scores)
    relevant(scope, options)
    if (scores := units.scores) == before:
        return
    fields: dict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(units.texts):
        fields[text.partition(options["field_ends"])[0]].append(index)
    for field in fields.values():
        if len(field) > 2 and (usual := median_low([scores[index] - before[index] for index in field])):
            for index in field:
                scores[index] = max(before[index], scores[index] - usual * options["margin"])
