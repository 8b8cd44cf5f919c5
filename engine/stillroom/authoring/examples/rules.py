from stillroom.authoring.examples import Example, Outcome, budget_in, call_of
from stillroom.results import Distilled


def run(example: Example) -> Outcome:
    engine, text, call = example.engine, example.text(), example.call()
    if example.test.get("repeated"):
        engine.distill(text, **call_of({**example.test, "budget": 1}), session=example.session)
    view = engine.distill(text, **call, session=example.session, trace=example.trace)
    if view.error or not (view.rule or view.ref):
        return Outcome([view.error or _why_no_rule_ran(example, view)], view.text, view.rule)
    units = example.trace.units
    source = "\n".join([text, units.joined, *(units.shown or ())]) if units else text
    return Outcome([*example.contest(view.rule), *example.content(view.text, source)], view.text, view.rule)


def _why_no_rule_ran(example: Example, view: Distilled) -> str:
    if not example.trace.factors:
        return "no rule ran, because settings.distill.enabled is false"
    threshold, tokens = budget_in(example.trace), view.tokens_in
    if tokens > threshold:
        return "no rule ran, because a pattern in settings.distill.preserve matches the input"
    if not tokens:
        return "no rule ran, because the input is empty: give 'input' or 'file'"
    repeat = example.test.get("repeat", 1) * (threshold * 3 // 2 // tokens + 1)
    return (
        f"no rule ran: the input has {tokens:,} tokens, and up to {threshold:,} pass whole. "
        f"Give a longer input, 'repeat: {repeat}', or a 'budget' below {tokens:,}"
    )
