from collections import Counter

from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "Discount units whose shape repeats. The view says how often a shown line or block occurs.",
        required=["ignore", "power"],
        ignore=spec.text("ASCII characters that make no difference to a shape; empty for exact copies only."),
        power=spec.number("The nth unit of a shape has its score divided by n to this power.", 0, 10),
        common=spec.number("Every unit of a shape, the first too, is divided by their number to this power.", 0, 10),
        keep=spec.choice("The end that the units of a shape are numbered from; `first` unless given.", "first", "last"),
        note=spec.integer("Say how often a shape occurs if that is at least so often. Without it, nothing is said.", 2),
    ),
    "fold: {ignore: '0123456789', power: 1.5, note: 4}",
)
def fold(scope: Scope, options: Options) -> None:
    units, ignored = scope.units, options["ignore"].encode("ascii", "ignore")
    shapes = [text.encode().translate(None, ignored) for text in units.texts]
    totals = Counter(shapes)
    repeated = [index for index, shape in enumerate(shapes) if totals[shape] > 1]
    scores, power, common = units.scores, options["power"], options.get("common", 0)
    seen = dict.fromkeys(totals, 0)
    for index in reversed(repeated) if options.get("keep") == "last" else repeated:
        shape = shapes[index]
        seen[shape] = nth = seen[shape] + 1
        scores[index] /= nth**power * totals[shape] ** common
    if least := options.get("note"):
        units.repeats = {index: total for index in repeated if (total := totals[shapes[index]]) >= least}
