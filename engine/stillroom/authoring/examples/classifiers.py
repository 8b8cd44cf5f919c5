from stillroom.authoring.examples import Example, Outcome


def run(example: Example) -> Outcome:
    view = example.engine.distill(example.text(), **example.call(), session=example.session, trace=example.trace)
    won = (attempt.entry.partition(".") for attempt in example.trace.attempts if attempt.miss is None)
    winner = next((name for kind, _, name in won if kind == "classifiers"), None)
    return Outcome([view.error] if view.error else list(example.contest(winner)), view.text, winner)
