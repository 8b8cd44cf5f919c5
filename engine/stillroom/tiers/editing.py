"""Changes one tier in the text of `context.yaml`, and leaves every other character as the user wrote it."""

import json
import re

from stillroom.errors import InputError
from stillroom.policy.problems import Place, PolicyError
from stillroom.policy.yamlfile import YamlFile
from stillroom.tiers import contextfile

_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")  # as YAML counts lines
_WORD = re.compile(r"""(["']?)(?:[*\w~-]+(?: +\w+)*)?""")
_BOM = "\ufeff"


def with_tier(content: bytes, name: str, section: str, key: str, tier: str) -> bytes:
    """Raises InputError rather than write a file that says anything else."""
    before = contextfile.parse(content, name)
    if before.problems and not before.listed:
        raise PolicyError(before.problems)
    if before.tiers.get((section, key)) == tier:
        return content
    text = content.decode(errors="surrogateescape")
    bom = _BOM if text.startswith(_BOM) else ""
    edited = (bom + _edited(text.removeprefix(bom), before.yaml, section, key, tier)).encode(errors="surrogateescape")
    after = contextfile.parse(edited, name)
    if after.tiers != before.tiers | {(section, key): tier} or len(after.problems) > len(before.problems):
        raise InputError(f"{name} is laid out in a way that cannot be edited safely; write '{key}: {tier}' yourself")
    return edited


def _edited(text: str, file: YamlFile, section: str, key: str, tier: str) -> str:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    newline = "\r\n" if "\r\n" in text else "\n"
    plain = re.fullmatch(r"\w[\w./-]*", key)
    entry = f"{key if plain else json.dumps(key, ensure_ascii=False)}: {tier}"

    def offset(place: Place) -> int:
        return starts[min(place.line, len(starts)) - 1] + place.column - 1

    def overwritten(place: Place, word: str) -> str:
        old = _WORD.match(text, at := offset(place))
        assert old  # it matches the empty text too
        space = " " if text[at - 1] == ":" and word else ""
        return text[:at] + space + old[1] + word + text[old.end() :]

    def with_line(source: str, after: int, line: str) -> str:
        at = starts[after] - len(text) + len(source) if after < len(starts) else len(source)
        head = source[:at] if not source or _LINE_END.match(source, at - 1) else source + newline
        return head + line + newline + source[at:]

    if (section, key) in file.values:
        return overwritten(file.values[section, key], tier)
    if (section,) not in file.values:
        version = "" if file.data else f"version: 2{newline}"
        return with_line(text, len(starts), f"{version}{newline}{section}:{newline}  {entry}")
    place, siblings = file.values[section,], [(section, each) for each in file.at([section]) or ()]
    if text.startswith("{", at := offset(place)):
        return text[: at + 1] + entry + (", " if siblings else "") + text[at + 1 :]
    if not siblings:
        return with_line(overwritten(place, ""), place.line, f"  {entry}")
    return with_line(text, file.place(siblings[-1]).line, " " * (file.place(siblings[0], key=True).column - 1) + entry)
