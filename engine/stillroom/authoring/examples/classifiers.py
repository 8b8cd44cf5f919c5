from stillroom.authoring.calls import distill
from stillroom.authoring.examples import Example, Outcome
from stillroom.authoring.explain import winner


def run(example: Example) -> Outcome:
    view = distill(example.engine, example.text(), example.test, example.session, example.trace)
    kind = winner(example.trace, "classifiers")
    return Outcome([view.error] if view.error else list(example.contest(kind)), view.text, kind)
