"""Regexes and JMESPath expressions that compile, but to something else than was meant."""

import re
from collections.abc import Iterator

import jmespath

from stillroom.authoring.sites import Site
from stillroom.policy.model import Policy
from stillroom.policy.problems import Problem
from stillroom.policy.syntax import jmespath_nodes
from stillroom.policy.yamlfile import source_lines

_YAML_ESCAPES = {"\b": r"\b", "\x85": r"\N", "\u2028": r"\L", "\u2029": r"\P"}
_COMPARING = ("eq", "ne", "contains", "starts_with", "ends_with")


def quoting(site: Site, _: Policy) -> Iterator[Problem]:
    for message, fix in _damage(site):
        yield site.problem("quoting", message, fix)


def _damage(site: Site) -> Iterator[tuple[str, str]]:
    source, style = site.value, site.file.styles.get(site.path)
    if style == '"':
        for escape in (escape for char, escape in _YAML_ESCAPES.items() if char in source):
            yield f"in double quotes, YAML turned {escape} into a control character", "use single quotes"
    elif doubled := re.search(r"(?<![\\^])\\\\[dswDSW][+*{]", source):
        message = f"{doubled[0][:3]} matches a backslash and a letter"
        yield message, f"write {doubled[0][1:3]}: only double quotes need backslashes doubled"
    if style != '"' and (unseen := re.search("[\xa0\u200b\u202f]", source)):
        escape = ascii(unseen[0])[1:-1]
        yield (
            f"the regex holds the invisible character {escape}",
            f"type a plain space, or write {escape} if it is meant",
        )
    if style == "" and re.fullmatch("[‘’“].*[’”]", source):
        yield "curly quotes are not quotes to YAML, so they are part of the regex", "use straight single quotes"
    if style in ("|", ">") and source.endswith("\n") and not re.match(r"\(\?\w*x", source):
        yield f"a '{style}' block adds a line break to the regex", f"write '{style}-', or use single quotes"
    if style == "":
        if site.file.styles.get(site.path[:-1]) == "[" and site.file.at(site.path[:-1]) == [source]:
            fix = f"write '[{source}]' for a character class, '\\[{source}\\]' for brackets, or '{source}'"
            yield f"YAML read [{source}] as a list that holds the regex {source}", fix
        place = site.file.place(site.path)
        written = "".join(source_lines(site.file.content)[place.line - 1 : place.line])[place.column - 1 :]
        if comment := re.match(r"\s(#\S.*)", written.removeprefix(source)):
            yield f"YAML took '{comment[1]}' for a comment, which leaves the regex {source}", "put it in single quotes"


def fields(site: Site, _: Policy) -> Iterator[Problem]:
    for node in jmespath_nodes(jmespath.compile(site.value).parsed):
        if node["type"] in ("comparator", "function_expression") and node["value"] in _COMPARING:
            left, right = node["children"]
            if right["type"] == "field" and left["type"] != "literal":
                name = right["value"]
                literal = f"`{name}`" if name in ("true", "false", "null") else f"'{name}'"
                fix = f"write {literal} for the value, or @.{name} if you do mean the field"
                yield site.problem("field-comparison", f"JMESPath reads {name} as the name of a field", fix)
