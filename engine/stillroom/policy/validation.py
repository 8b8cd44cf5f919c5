"""Checks YAML against a schema, and says what is wrong in the author's terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import jmespath
import regex
import Stemmer
from jmespath.functions import Functions
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

from stillroom import spec
from stillroom.evaluator.patterns import pattern
from stillroom.evaluator.steps import STEPS
from stillroom.policy.problems import Problem, suggestion
from stillroom.policy.yamlfile import YamlFile, scalar
from stillroom.tokens import EMBEDDED, encoding_of

_HOW_TO_WRITE = {"integer": "write digits only, as in 1200", "number": "write it like 1200 or 0.5"}
_FORMATS = FormatChecker(formats=[])
_TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}
# JSON Schema counts 3.0 as an integer; slices and ranges do not.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)


def _groups(_: object, wanted: str | int, source: object, __: object) -> Iterator[ValidationError]:
    """Our own keywords, for a regex whose groups the engine reads. One that does not compile is reported elsewhere."""
    if isinstance(source, str):
        with suppress(regex.error, RecursionError, ValueError):
            compiled = pattern(source).compiled
            if compiled.groups > wanted if isinstance(wanted, int) else wanted not in compiled.groupindex:
                yield ValidationError("")


_KEYWORDS = {"namedGroup": _groups, "maxGroups": _groups}
_Validator = validators.extend(Draft202012Validator, _KEYWORDS, type_checker=_TYPES)  # type: ignore[no-untyped-call]


class Malformed(Exception):
    """Carries a message and a fix."""


def problems(file: YamlFile, data: Any, schema: spec.Schema, at: Sequence[str | int] = ()) -> Iterator[Problem]:
    """What is wrong with `data`, which stands in `file` at the path `at`."""
    for error in _Validator(schema, format_checker=_FORMATS).iter_errors(data):
        path = [*at, *error.absolute_path]
        if error.validator == "additionalProperties":
            known = error.schema["properties"]
            for key in error.instance.keys() - known.keys():
                yield file.problem([*path, key], f"unknown key '{key}'", _home_of(key, known, schema), key=True)
        elif not (error.validator == "enum" and _has_wrong_type(error)):
            name = next((f"'{part}'" for part in reversed(path) if isinstance(part, str)), "the file")
            item = "an item of " if path and isinstance(path[-1], int) else ""
            yield file.problem(path, *_explained(error, item + name))


def _has_wrong_type(error: ValidationError) -> bool:
    schema: Any = error.schema
    if "type" not in schema:
        return isinstance(error.instance, list | dict)
    return not any(_TYPES.is_type(error.instance, each) for each in spec.listed(schema["type"]))


def _home_of(key: str, known: Mapping[str, spec.Schema], root: spec.Schema) -> str:
    """A right key at the wrong depth is as common as a misspelt one."""
    shared = {f"#/$defs/{name}": schema for name, schema in root.get("$defs", {}).items()}
    inner = {name: shared.get(schema.get("$ref", ""), schema) for name, schema in known.items()}
    homes = [f"'{name}'" for name, schema in inner.items() if key in schema.get("properties", ())]
    return f"put it under {' or '.join(homes)}" if homes else suggestion(key, known)


def _retyped(found: object, types: list[str], schema: spec.Schema) -> str:
    if "string" in types and found is not None:
        return "put it in single quotes"
    if isinstance(found, str) and not isinstance(scalar(found), str | None):
        return "remove the quotes"
    if keys := list(schema.get("properties", ())):
        return f"write a mapping, such as {{{next(iter(schema.get('required', [])), keys[0])}: ...}}"
    if types == ["array"]:
        return "start each item with '- ', or put them in [ ]"
    return _HOW_TO_WRITE.get(types[0], f"write {_TYPE_NAMES[types[0]]}")


def _explained(error: ValidationError, name: str) -> tuple[str, str]:
    schema: Any = error.schema
    expected: Any = error.validator_value
    found: Any = error.instance
    shown = "a mapping" if isinstance(found, dict) else "a list" if isinstance(found, list) else _as_typed(found)
    match error.validator:
        case "format" if error.cause:
            return error.cause.args[0], error.cause.args[1]
        case "required":
            missing = " and ".join(f"'{key}'" for key in expected if key not in found)
            return f"{name} lacks {missing}", "add 'version: 1'" if "version" in missing else f"add {missing}"
        case "enum":
            return f"{name} cannot be {shown}", suggestion(found, expected)
        case "type":
            wanted = " or ".join(_TYPE_NAMES[each] for each in spec.listed(expected))
            return f"{name} must be {wanted}, not {shown}", _retyped(found, spec.listed(expected), schema)
        case "minimum" | "maximum":
            limits = [
                f"at {side} {schema[key]:,}"
                for side, key in (("least", "minimum"), ("most", "maximum"))
                if key in schema
            ]
            return f"{name} is out of range: {shown}", f"use {' and '.join(limits)}"
        case "minProperties" | "maxProperties":
            return f"{name} must have exactly one key", "check the indentation"
        case "namedGroup":
            return f"{name} lacks the group '{expected}'", f"mark that part of the regex with (?P<{expected}>...)"
        case "maxGroups":
            return f"{name} has too many capturing groups", f"keep at most {expected}, and write others as (?:...)"
        case "minLength":
            return f"{name} cannot be empty", "for a regex that never matches, write (?!)"
        case "pattern":
            return f"{name} cannot be {shown}", f"use a value that matches {expected}"
    return f"{name} is not valid", schema.get("description", "")


def _as_typed(value: object) -> str:
    return "empty" if value is None else str(value).lower() if isinstance(value, bool) else repr(value)[:60]


@_FORMATS.checks("python-regex", Malformed)
def _regex(source: object) -> bool:
    if isinstance(source, str):
        try:
            _ = pattern(source).compiled
        except (regex.error, RecursionError, ValueError) as error:
            fix = "balance its brackets, and put a backslash before any of ()[]{}*+? that is meant literally"
            fix = "use + or lower counts" if "repeats something" in str(error) else fix
            raise Malformed(f"the regex does not compile: {error}", fix) from None
    return True


@_FORMATS.checks("jmespath", Malformed)
def _jmespath(source: object) -> bool:
    if isinstance(source, str):
        try:
            tree = jmespath.compile(source).parsed
        except (jmespath.exceptions.JMESPathError, RecursionError) as error:
            fix = "write text as 'text' and numbers as `1`, with backticks"
            reason = str(error).splitlines()[0].rstrip(":").removesuffix(", for expression")
            raise Malformed(f"the JMESPath does not parse: {reason}", fix) from None
        for node in jmespath_nodes(tree):
            if node["type"] == "function_expression":
                _check_call(node["value"], len(node["children"]))
    return True


def jmespath_nodes(node: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield node
    for child in node["children"]:
        if isinstance(child, dict):
            yield from jmespath_nodes(child)


def _check_call(name: str, given: int) -> None:
    table = Functions.FUNCTION_TABLE
    if name not in table:
        raise Malformed(f"JMESPath has no function '{name}'", suggestion(name, table))
    signature = table[name]["signature"]
    if given < len(signature) or (given > len(signature) and not signature[-1].get("variadic")):
        raise Malformed(f"'{name}' is given {given} arguments", f"give it {len(signature)}")


@_FORMATS.checks("step", Malformed)
def _step(step: object) -> bool:
    names = [*STEPS, "use"]
    if isinstance(step, dict) and step.keys() <= {*names, "when"} and len(step.keys() - {"when"}) != 1:
        fix = f"start each with '- ' and one of: {', '.join(sorted(names))}"
        raise Malformed("a step takes exactly one operator", fix)
    return True


@_FORMATS.checks("encoding", Malformed)
def _encoding(name: object) -> bool:
    try:
        return not isinstance(name, str) or bool(encoding_of(name))
    except KeyError:
        raise Malformed(f"'{name}' is neither an encoding nor a model", suggestion(name, EMBEDDED)) from None


@_FORMATS.checks("stemmer", Malformed)
def _stemmer(language: object) -> bool:
    if isinstance(language, str) and language not in Stemmer.algorithms():
        raise Malformed(f"there is no stemmer for '{language}'", suggestion(language, Stemmer.algorithms()))
    return True
