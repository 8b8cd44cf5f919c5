"""Does, while a command runs, what the first view of its output would otherwise wait for."""

from collections.abc import Iterator
from contextlib import suppress

import regex

from stillroom.calls.call import Call
from stillroom.engine import Engine
from stillroom.systems.results.distiller import Distillation
from stillroom.systems.results.facts import ToolResult
from stillroom.text.patterns import pattern
from stillroom.text.values import strings


def warm_up(engine: Engine, call: Call, session: str) -> Iterator[object]:
    """In small steps, since the command may end at any time. Nothing is stored."""
    policy, settings = engine.policy, engine.policy.settings["distill"]
    with suppress(Exception):  # whatever fails here fails again, and is reported, when it matters
        yield engine.store.originals.is_held("", session)
        yield engine.results.cuts.narrowed(call, session)
        yield policy.tokenizer.count(call.tool)
        sample = "".join(f"[{n}] step {n * 7919:x} of the work took {n % 7} s\n" for n in range(1000))
        steps = [*policy.group("after-every-rule").steps]
        for exit_code in (0, 1):
            result = ToolResult(sample, call._replace(exit_code=exit_code), policy)
            work = Distillation(result, policy, None, engine.redact)
            yield work.is_needed() and work.view("")
            steps += work.rule.program.steps if work.rule else []
        options = [step.options for step in steps]
        for source in strings([settings["noise"], options, settings["host_cuts"], settings["repeat"]]):
            with suppress(regex.error):  # not every option is a pattern
                yield pattern(source).compiled
        yield from engine.context.redact.warm()
