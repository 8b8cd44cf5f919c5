"""Runs a policy's own tests, and notes the entries and steps that they exercise."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from time import perf_counter

from stillroom.authoring import examples
from stillroom.authoring.examples import Example, Outcome
from stillroom.authoring.subjects import Subject, throwaway
from stillroom.errors import StillroomError
from stillroom.evaluator.program import Step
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
    results: list[Result] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.faults]

    @property
    def percent(self) -> float:
        return 100 * sum(item.covered for item in self.items) / len(self.items) if self.items else 100


def run(subjects: list[Subject], only: str = "*") -> Report:
    """An entry is covered by a test that it wins, and a step by a test in which it changes a unit."""
    report, items, exercised = Report(), dict[Place, Item](), set[Place]()
    for subject in subjects:
        origin = subject.policy.origin
        steps = {step.key: step for step in _steps(subject, only)}
        for key, example in _examples(subject, only):
            report.results.append(_result(example, origin(key)))
            if example.should_match and not report.results[-1].faults:
                exercised.add(origin(example.entry.key))
            for ran in example.trace.steps:
                selects = ran.step in steps and steps[ran.step].options.keys() & {"match", "label", "weight"}
                if ran.pinned or ran.dropped or ran.scored or not selects:
                    exercised.add(origin(ran.step))
        entries = [entry.key for entry in subject.entries(only) if subject.file_of(entry.key) and _takes_tests(entry)]
        items |= {origin(key): Item(key, origin(key), key in steps) for key in [*entries, *steps]}
    report.items = [replace(items[place], covered=place in exercised) for place in sorted(items)]
    return report


def _kind(entry: Entry) -> str:
    return entry.key.partition(".")[0]


def _takes_tests(entry: Entry) -> bool:
    return "tests" in entry_lists()[_kind(entry)]["items"]["properties"]


def _steps(subject: Subject, only: str) -> Iterator[Step]:
    for entry in filter(_takes_tests, subject.entries(only)):
        yield from (step for step in entry.program.steps if subject.file_of(step.key))


def _examples(subject: Subject, only: str) -> Iterator[tuple[str, Example]]:
    with throwaway(subject.policy) as engine:
        for entry in subject.entries(only):
            for position, test in enumerate(entry.get("tests", [])):
                if file := subject.file_of(key := f"{entry.key}.tests.{position}"):
                    yield key, Example(entry, test, engine, key, Path(file.name).parent if file.digest else None)


def _result(example: Example, place: Place) -> Result:
    started = perf_counter()
    try:
        outcome: Outcome = import_module(f"{examples.__name__}.{_kind(example.entry)}").run(example)
    except (StillroomError, OSError) as error:
        outcome = Outcome([str(error)])
    except Exception as error:
        outcome = Outcome([f"the test could not be run: {error!r}"])
    number = int(example.session.rpartition(".")[2]) + 1
    name = example.test.get("name", f"test {number}")
    seconds = perf_counter() - started
    return Result(example.entry.id, name, place, list(outcome.faults), outcome.winner, outcome.output, seconds)
