from stillroom.authoring.examples import Example, Outcome, budget_in, call_of
from stillroom.authoring.explain import verdict
from stillroom.results import Distilled


def run(example: Example) -> Outcome:
    engine, text = example.engine, example.text()
    if example.test.get("repeated"):
        engine.distill(text, **call_of({**example.test, "budget": 1}), session=example.session)
    view = engine.distill(text, **example.call(), session=example.session, trace=example.trace)
    if view.error or not (view.rule or view.ref):
        return Outcome([verdict(view, example.trace) + _advice(example, view)], view.text, view.rule)
    units = example.trace.units
    source = "\n".join([text, units.joined, *(units.shown or ())]) if units else text
    return Outcome([*example.contest(view.rule), *example.content(view.text, source)], view.text, view.rule)


def _advice(example: Example, view: Distilled) -> str:
    threshold, tokens = budget_in(example.trace), view.tokens_in
    if view.error or tokens > threshold:
        return ""
    if not tokens:
        return ". Give 'input' or 'file'"
    repeat = example.test.get("repeat", 1) * (threshold * 3 // 2 // tokens + 1)
    return f". Give a longer input, 'repeat: {repeat}', or a 'budget' below {tokens:,}"
