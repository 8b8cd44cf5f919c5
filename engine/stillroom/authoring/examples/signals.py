from stillroom.authoring.examples import Example, Outcome, why_not
from stillroom.prefilter.judge import facts_of, weighed
from stillroom.prefilter.turns import Turn


def run(example: Example) -> Outcome:
    policy, signal = example.engine.policy, example.entry
    turn = Turn(example.text(), example.test.get("intent", ""))
    matched = [each.id for each in policy.matching("signals", facts_of(turn, policy))]
    probability = weighed(turn, policy)
    is_chat = probability < policy.settings["prefilter"]["threshold"]
    faults = []
    if miss := signal.when.miss(facts_of(turn, policy)):
        faults += [f"'{signal.id}' did not match: {why_not(signal, miss)}"] * example.should_match
    elif not example.should_match:
        faults.append(f"'{signal.id}' matched, but this is a near miss (matches: false)")
    elif signal["weight"] and is_chat != (signal["weight"] < 0):
        faults.append(f"'{signal.id}' matched, but the turn {'loses' if is_chat else 'keeps'} its tools")
    return Outcome(faults, f"probability {probability:.2f} from: {', '.join(matched) or 'no signal'}")
