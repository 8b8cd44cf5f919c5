from stillroom import spec
from stillroom.evaluator.relevance import Index, terms
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "Add to the score of units that share rare words with the intent.",
        required=["weight"],
        weight=spec.number("What the most relevant unit gains; the others gain in proportion.", 0, 1e6),
    ),
    "relevant: {weight: 4}",
)
def relevant(scope: Scope, options: Options) -> None:
    tuning = scope.facts.settings["relevance"]
    wanted = terms(scope.facts.intent[-tuning["query_chars"] :], tuning)
    found = Index([scope.units.texts[index] for index in scope.active]).scores(wanted, tuning) if wanted else {}
    best = max(found.values(), default=0)
    for position, value in found.items():
        scope.units.scores[scope.active[position]] += options["weight"] * value / best
