from stillroom import spec
from stillroom.evaluator.scope import Options, Scope
from stillroom.evaluator.steps import STEPS


@STEPS.declare(
    spec.record(
        "If `settings.distill.model` is set, show that model's summary of the best units instead of the units. "
        "Files and failed calls to the model get the usual view.",
        required=["prompt"],
        prompt=spec.text("The instructions for the model."),
    ),
    "summarize: {prompt: Summarize this output. Quote errors exactly.}",
)
def summarize(scope: Scope, options: Options) -> None:
    """Only leaves a request: the evaluator does no I/O."""
    scope.units.summary_prompt = options["prompt"]
