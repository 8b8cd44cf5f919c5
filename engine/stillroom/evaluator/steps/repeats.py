from collections import Counter
from collections.abc import Sequence

from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS
from stillroom.evaluator.units import Units


@STEPS.declare(
    spec.record(
        "Discount units whose shape repeats. The view says how often a shown line or block occurs.",
        required=["ignore", "power"],
        ignore=spec.text("ASCII characters that make no difference to a shape; empty for exact copies only."),
        power=spec.number("The nth best unit of a shape has its score divided by n to this power.", 0, 10),
        common=spec.number("Every unit of a shape, the best too, is divided by their number to this power.", 0, 10),
        most=spec.integer("No more than so many units of a shape keep a score.", 1),
        note=spec.integer("Say how often a shape occurs if that is at least so often. Without it, nothing is said.", 2),
    ),
    "fold: {ignore: '0123456789', power: 1.5, note: 4}",
)
def fold(scope: Scope, options: Options) -> None:
    units, ignored = scope.units, options["ignore"].encode("ascii", "ignore")
    shapes: Sequence[object] = _without(ignored, units) if ignored else units.texts
    totals = Counter(shapes if options.keys() & {"common", "note"} else map(shapes.__getitem__, scope.active))
    repeated = [index for index in scope.active if totals[shapes[index]] > 1]
    scores, power, common = units.scores, options["power"], options.get("common", 0)
    seen, most = dict[object, int](), options.get("most", len(units))
    for index in sorted(repeated, key=scores.__getitem__, reverse=True):
        shape = shapes[index]
        seen[shape] = nth = seen.get(shape, 0) + 1
        scores[index] = scores[index] / (nth**power * totals[shape] ** common) if nth <= most else 0
    if least := options.get("note"):
        units.repeats = {
            index: (shapes[index], total) for index in repeated if (total := totals[shapes[index]]) >= least
        }


def _without(ignored: bytes, units: Units) -> list[bytes]:
    shapes = units.joined.encode().translate(None, ignored).split(b"\n")
    return shapes if len(shapes) == len(units) else [text.encode().translate(None, ignored) for text in units.texts]
