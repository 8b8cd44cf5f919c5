import sys

from stillroom.authoring.examples import Example, Outcome


def run(example: Example) -> Outcome:
    policy, text = example.engine.policy, example.text()
    view = example.engine.distill(text, budget=sys.maxsize)
    found = [each.id for each in policy.entries("redactions") if policy.say("redacted", kind=each.id) in view.text]
    winner = example.entry.id if example.entry.id in found else next(iter(found), None)
    if view.error:
        faults = [view.error]
    elif example.should_match:
        faults = list(example.contest(winner))
    else:
        faults = [f"'{winner}' changed a near miss (matches: false)"] if view.text != text else []
    return Outcome([*faults, *example.content(view.text, text)], view.text, winner)
