"""What a command is asked to check: a resolved policy, and the files of it that are the author's own."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from stillroom.engine import Engine
from stillroom.errors import InputError
from stillroom.paths import POLICIES, policy_file
from stillroom.policy import yamlfile
from stillroom.policy.layers import Layers, is_built_in
from stillroom.policy.model import Entry, Policy
from stillroom.policy.problems import PolicyError, Problem
from stillroom.policy.resolution import Resolution
from stillroom.policy.yamlfile import YamlFile


@dataclass
class Subject:
    policy: Policy
    files: list[YamlFile]
    """The author's own. What they inherit is used, but not checked."""

    @classmethod
    def of(cls, layers: Layers, own: list[YamlFile]) -> "Subject":
        """Raises PolicyError. The environment's overrides are left out, so that a check means the same everywhere."""
        return cls(Policy(Resolution(layers, check_built_ins=any(map(is_built_in, own))).document), own)

    @classmethod
    def from_text(cls, text: str, name: str = "policy.yaml") -> "Subject":
        """For a draft that is not saved. It can read no file."""
        draft = yamlfile.parse(text, name)
        return cls.of(Layers(draft, built_in_only=True), [draft])

    def file_of(self, key: str) -> YamlFile | None:
        """The own file that set a value such as `rules.pytest.steps.0`."""
        origin = self.policy.document["origins"].get(key)
        return self._by_name.get(origin[0]) if origin else None

    def entries(self, only: str = "*") -> Iterator[Entry]:
        """Those that an own file adds or overrides, and whose id fits the glob."""
        for kind in self.policy.document["entries"]:
            for entry in self.policy.entries(kind):
                keys = [entry.key, *(f"{entry.key}.{name}" for name in entry)]
                if fnmatchcase(entry.id, only) and any(map(self.file_of, keys)):
                    yield entry

    @cached_property
    def _by_name(self) -> dict[str, YamlFile]:
        return {file.name: file for file in self.files}


@contextmanager
def throwaway(policy: Policy) -> Iterator[Engine]:
    """The production engine on a store of its own. It asks no model for summaries."""
    with (
        TemporaryDirectory(prefix="stillroom-") as folder,
        closing(Engine(policy.adjusted("distill", {"model": None}), folder)) as engine,
    ):
        yield engine


def find(paths: Iterable[Path] = (), inherited: bool = False) -> tuple[list[Subject], list[Problem]]:
    """The policies that load, and what is wrong with the others. A file that another extends is checked there."""
    subjects, problems, candidates = [], list[Problem](), []
    named = dict.fromkeys(
        file
        for path in list(paths) or [policy_file()]
        for file in files_in(path, ".yaml", ".yml")
        if "fixtures" not in file.relative_to(path).parts
    )
    reached: set[Path] = set()
    for path in sorted(named, key=lambda path: path.resolve() != POLICIES / "default.yaml"):
        if path.resolve() not in reached:
            try:
                root = yamlfile.read(path)
            except PolicyError as error:
                problems += error.problems
                continue
            layers = Layers(root)
            own = layers.files if inherited else _own(root, layers)
            reached |= _paths(own)
            candidates.append((layers, own))
    for layers, own in candidates:
        if not any(_paths(own) < _paths(other) for _, other in candidates):
            try:
                subjects.append(Subject.of(layers, own))
            except PolicyError as error:
                problems += error.problems
    return subjects, sorted(set(problems))


def files_in(path: Path, *suffixes: str) -> list[Path]:
    """A file, or those in a folder that are not hidden and have one of the suffixes."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    if not path.is_dir():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.name.lower().endswith(suffixes or "")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError(f"{path}: the folder holds no {' or '.join(suffixes) or 'visible'} file")
    return found


def _own(root: YamlFile, layers: Layers) -> list[YamlFile]:
    if not is_built_in(root):
        return [file for file in layers.files if not is_built_in(file)]
    path, default = Path(root.name).resolve(), POLICIES / "default.yaml"
    standard = _paths([*layers.under(POLICIES / "base.yaml"), *layers.under(default)])
    if path in standard:
        return layers.files if path == default else layers.under(path)
    return [file for file in layers.files if Path(file.name).resolve() not in standard]


def _paths(files: Iterable[YamlFile]) -> set[Path]:
    return {Path(file.name).resolve() for file in files}
