"""Steps for output that comes in blocks, such as a linter's findings under their file's name."""

from collections import Counter

from stillroom import spec
from stillroom.evaluator.patterns import patterns
from stillroom.evaluator.scope import SELECTOR, Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "Make units headings: what they reach with `after` or `until` is never shown without them.",
        required=["match"],
        **{name: SELECTOR[name] for name in ("match", "unless", "after", "until")},
    ),
    "nest: {match: '^Package ', until: '^$'}",
)
def nest(scope: Scope, options: Options) -> None:
    headings, parents, heading = set(scope.select(options)), dict(scope.units.parents), 0
    for index in sorted(scope.reach(options)):
        if index in headings:
            heading = index
        else:
            parents[index] = heading
    scope.units.parents = parents


@STEPS.declare(
    spec.record(
        "Discount units that have the same key, so that every kind of finding is shown before more of one kind.",
        required=["match", "power"],
        match=spec.some(spec.pattern("Finds a unit's key: the group `key` if it has one, else the whole match.")),
        power=spec.number("The nth unit with a key has its score divided by n to this power.", 0, 10),
        most=spec.integer("No more than so many units with one key keep a score.", 1),
    ),
    r"vary: {match: 'error TS[0-9]+', power: 1}",
)
def vary(scope: Scope, options: Options) -> None:
    units, seen, most = scope.units, Counter[str](), options.get("most", len(scope.units))
    for wanted in patterns(options["match"]):
        for index in sorted(scope.matching(wanted.source)):
            if found := wanted.search(units.texts[index], scope.facts.deadline):
                key = found.groupdict().get("key") or found[0]
                seen[key] += 1
                units.scores[index] *= seen[key] ** -options["power"] if seen[key] <= most else 0
