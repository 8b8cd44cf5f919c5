"""Follows `extends` from a policy file to the list of files that it is made of."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path

from stillroom.paths import DEFAULT_POLICY, POLICIES, is_shipped
from stillroom.policy import retired, yamlfile
from stillroom.policy.problems import PolicyError, Problem, close_spelling
from stillroom.policy.yamlfile import YamlFile
from stillroom.spec import listed

BASE = POLICIES / "base.yaml"
MAX_CHAIN = 32


@cache
def built_in_names() -> list[str]:
    return sorted(file.relative_to(POLICIES).with_suffix("").as_posix() for file in POLICIES.rglob("*.yaml"))


def is_built_in(file: YamlFile) -> bool:
    """Text that came from no file is never built in, whatever its name and the working directory."""
    return bool(file.digest) and is_shipped(file.real_path)


class Layers:
    """The files in the order in which they apply: each once, after all that it extends, and `base` first."""

    def __init__(self, root: YamlFile, built_in_only: bool = False) -> None:
        self.files: list[YamlFile] = []
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []
        self._built_in_only = built_in_only
        self._seen: set[Path] = set()
        self._links: dict[Path, list[Path]] = defaultdict(list)
        self._include(BASE, [])
        if is_built_in(root):
            self._include(DEFAULT_POLICY, [])
        if not (is_built_in(root) and root.real_path in self._seen):
            self._add(root, [root.real_path if root.digest else Path()])

    def under(self, path: Path) -> list[YamlFile]:
        """A file and all that it extends."""
        reached = [path.resolve()]
        for each in reached:
            reached += [link for link in self._links[each] if link not in reached]
        return [file for file in self.files if file.real_path in reached]

    def _where_to_look(self, file: YamlFile, name: str) -> str:
        beside = [] if self._built_in_only else [each.name for each in file.folder.glob("*.y*ml")]
        guess = close_spelling(name, [*built_in_names(), *beside])
        return guess or "give a built-in name such as 'default', or a path from this file"

    def _include(self, path: Path, chain: list[Path]) -> None:
        if path.resolve() not in self._seen:
            self._seen.add(path.resolve())
            try:
                self._add(yamlfile.read(path), [*chain, path.resolve()])
            except PolicyError as error:
                self.problems += error.problems

    def _add(self, file: YamlFile, chain: list[Path]) -> None:
        extends = file.part(dict).get("extends", [] if is_built_in(file) else "default")
        for position, name in enumerate(listed(extends)):
            if not isinstance(name, str):
                continue
            if not is_built_in(file) and f"extends.{name}" in retired.names():
                self.notices.append(retired.notice(file, ("extends", position), f"extends.{name}"))
                name = retired.successor(f"extends.{name}") or "base"
            built_in = name in built_in_names()
            path = POLICIES / f"{name}.yaml" if built_in else file.folder / name
            if not built_in and (self._built_in_only or not os.path.isfile(path)):  # noqa: PTH113 (it never raises)
                fault = f"cannot find '{name}'", self._where_to_look(file, name)
            elif path.resolve() in chain:
                circle = " -> ".join(each.name for each in [*chain[chain.index(path.resolve()) :], path])
                fault = f"'extends' runs in a cycle: {circle}", "remove one of these links"
            elif len(chain) >= MAX_CHAIN:
                fault = f"'extends' is nested more than {MAX_CHAIN} files deep", "list the files side by side"
            else:
                self._links[chain[-1]].append(path.resolve())
                self._include(path, chain)
                continue
            self.problems.append(file.problem(["extends", position], *fault))
        self.files.append(file)
