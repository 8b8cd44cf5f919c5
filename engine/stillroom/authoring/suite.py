"""Runs a policy's own tests, and notes the entries and steps that they exercise."""

from dataclasses import dataclass, replace
from importlib import import_module
from time import perf_counter

from stillroom.authoring import examples
from stillroom.authoring.entries import kind_of
from stillroom.authoring.examples import Example, Outcome
from stillroom.authoring.subjects import InlineTest, Subject, throwaway
from stillroom.errors import StillroomError
from stillroom.evaluator.program import Step
from stillroom.evaluator.trace import StepRun
from stillroom.policy.model import Entry
from stillroom.policy.problems import Place
from stillroom.policy.schema import entry_lists


@dataclass
class Result:
    entry: str
    name: str
    place: Place
    faults: list[str]
    winner: str | None
    output: str
    seconds: float


@dataclass
class Item:
    """An entry or a step."""

    key: str
    place: Place
    is_step: bool
    covered: bool = False


@dataclass
class Report:
    results: list[Result]
    items: list[Item]

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.faults]

    @property
    def percent(self) -> float:
        return 100 * sum(item.covered for item in self.items) / len(self.items) if self.items else 100


def run(subjects: list[Subject], only: str = "*") -> Report:
    """An entry is covered by a test that it wins, and a step by a test in which it changes a unit."""
    results, items, exercised = list[Result](), dict[Place, Item](), set[Place]()
    for subject in subjects:
        origin, entries = subject.policy.origin, list(filter(_takes_tests, subject.entries(only)))
        steps = {step.key: step for entry in entries for step in entry.program.steps if subject.file_of(step.key)}
        for key in [*(entry.key for entry in entries if subject.file_of(entry.key)), *steps]:
            items[origin(key)] = Item(key, origin(key), is_step=key in steps)
        with throwaway(subject.policy) as engine:
            for test in subject.tests(only):
                example = Example(test.entry, test.source, engine, str(len(results)), test.file.folder)
                results.append(result := _result(test, example))
                if example.should_match and not result.faults:
                    exercised.add(origin(test.entry.key))
                exercised |= {origin(ran.step) for ran in example.trace.steps if _took_effect(ran, steps.get(ran.step))}
    return Report(results, [replace(items[place], covered=place in exercised) for place in sorted(items)])


def _takes_tests(entry: Entry) -> bool:
    return "tests" in entry_lists()[kind_of(entry)]["items"]["properties"]


def _took_effect(ran: StepRun, step: Step | None) -> bool:
    """A step that neither selects nor weighs has done its work by running."""
    selects = step and step.options.keys() & {"match", "label", "weight"}
    return bool(ran.pinned or ran.dropped or ran.scored or not selects)


def _result(test: InlineTest, example: Example) -> Result:
    started = perf_counter()
    try:
        outcome: Outcome = import_module(f"{examples.__name__}.{kind_of(test.entry)}").run(example)
    except (StillroomError, OSError) as error:
        outcome = Outcome([str(error)])
    except Exception as error:
        outcome = Outcome([f"the test could not be run: {error!r}"])
    name, seconds = test.source.get("name", f"test {test.position + 1}"), perf_counter() - started
    return Result(test.entry.id, name, test.place, list(outcome.faults), outcome.winner, outcome.output, seconds)
