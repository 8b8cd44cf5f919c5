"""OpenAI's Responses: a flat list of items, in which reasoning, each call and each output stand alone."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from stillroom.dialects import blocks, rules
from stillroom.dialects.blocks import Change, Reading, arguments, blocks_of
from stillroom.dialects.dialect import LANGCHAIN_TYPES, Dialect, has_block
from stillroom.dialects.message import Message, ToolCall, ToolOutput
from stillroom.dialects.tools import loaded, strict_schema, tool_body
from stillroom.errors import InputError
from stillroom.spec import Schema
from stillroom.text.values import Json

# The calls that the client answers, with the field that holds their arguments.
_CALLS = {
    "function_call": "arguments",
    "custom_tool_call": "input",
    "local_shell_call": "action",
    "shell_call": "action",
    "apply_patch_call": "operation",
    "computer_call": "action",
    "tool_search_call": "arguments",
}
_TEXTLESS = ("computer_call_output", "tool_search_output")
_SHAPED = (*_TEXTLESS, "shell_call_output")
_OUTPUTS = {*_TEXTLESS, *(f"{call}_output" for call in _CALLS)}
_MODELS_OWN = ("reasoning", "program", "mcp_approval_request", "mcp_list_tools", "additional_tools")
_PARTS = ("input_text", "output_text", "input_image", "input_file")


class Responses(Dialect):
    name = "responses"

    def _read(self, source: Json) -> Message:
        kind, reading = _kind(source), Reading()
        if kind == "message":
            role = self._role(source)
            return self._other(source) if role == "other" else reading.message(source, role, reading.content(source))
        for_script = reading.script(source, "caller_id")
        if source.get("execution") != "server":
            if kind in _CALLS:
                name, args = source.get("name") or kind.removesuffix("_call"), arguments(source.get(_CALLS[kind]))
                args = {"command": "\n".join(args.get("commands") or ())} if kind == "shell_call" else args
                reading.calls.append(ToolCall(_call_id(source), name, args, for_script))
                return reading.message(source, "assistant")
            if kind in _OUTPUTS:
                _read_output(source, reading, for_script)
                return reading.message(source, "tool")
        if kind == "reasoning":
            reading.binds_next = True
            reading.gather(source, reading.unread)
        elif kind.endswith(("_call", "_output")) or kind.startswith(("program", "mcp_approval")):
            _read_hosted(source, reading)
        elif kind == "additional_tools":
            reading.unread.append(json.dumps(loaded(source.get("tools") or (), ())))
            return reading.message(source, "system")
        else:
            return self._other(source)
        return reading.message(source, "assistant")

    def is_shown_by(self, source: Json) -> bool:
        if "role" in source and source.get("type") in (None, "message"):
            return has_block(source, _PARTS)
        return str(source.get("type")).endswith(("_call", "_output", "reasoning", "additional_tools"))

    def defines(self, tool: Json) -> bool:
        return "type" in tool and tool_body(tool) is tool and "input_schema" not in tool

    def definition(self, name: str, description: str, parameters: Schema, strict: bool = False) -> dict[str, Any]:
        """Left unsaid, `strict` is true here, and the model would fill in every optional parameter."""
        schema = strict_schema(parameters) if strict else parameters
        return {"type": "function", "name": name, "description": description, "parameters": schema, "strict": strict}

    def with_text(self, source: Json, text: str) -> Json:
        return blocks.with_text(source, text, kind=self._text_block(source, text)["type"])

    def with_outputs(self, source: Json, texts: Sequence[str]) -> Json:
        if source["type"] in _TEXTLESS:
            return source
        if source["type"] != "shell_call_output":
            return blocks.with_text(source, texts[0], "output", "input_text")
        runs = list(map(_with_printed, blocks_of(source, "output"), texts))
        return {**source, "output": runs}

    def with_quoted(self, source: Json, change: Change) -> Json:
        if (kind := _kind(source)) == "message":
            return super().with_quoted(source, change)
        if kind in _OUTPUTS:
            return source if kind in _SHAPED else blocks.with_quoted(source, change, "output")
        is_the_models = kind.endswith("_call") or kind in _MODELS_OWN
        return source if is_the_models else self._with_unknown(source, change)

    def marked(self, source: Json, mark: Json) -> Json:
        """Only what the client wrote takes a breakpoint."""
        return super().marked(source, mark) if "content" in source and self.read(source).role != "assistant" else source

    def _text_block(self, source: Json, text: str) -> Json:
        return {"type": "output_text" if source.get("role") == "assistant" else "input_text", "text": text}

    def _problems(self, messages: Sequence[Message], tools: Sequence[Json]) -> Iterator[str]:
        yield from rules.pairs(messages, adjacent=False)
        for at, message in enumerate(messages):
            if message.binds_next and [each.role for each in messages[at + 1 : at + 2]] != ["assistant"]:
                yield f"item {at} lacks the item that must follow it"
            parts = {block["type"] for block in blocks_of(message.source) if blocks.is_text(block)}
            if _kind(message.source) == "message" and parts - {self._text_block(message.source, "")["type"]}:
                yield f"item {at} has a text part of the wrong type"


def _kind(source: Json) -> str:
    if not isinstance(source, dict | Mapping):
        raise InputError("each message must be a mapping with a 'role', or an item with a 'type'")
    if (kind := source.get("type")) in LANGCHAIN_TYPES:
        return "message"  # which is then refused for want of a role
    return str(kind or ("item_reference" if source.keys() - {"type"} == {"id"} else "message"))


def _call_id(source: Json) -> str:
    """A local shell's output names its call in `id`."""
    return str(source.get("call_id") or source.get("id") or "")


def _printed(run: Json) -> str:
    return "\n".join(filter(None, (run.get("stdout"), run.get("stderr"))))


def _with_printed(run: Json, text: str) -> Json:
    """Two streams that are changed as one text cannot be told apart again."""
    if text == _printed(run):
        return run
    return {**run, "stdout": text, "stderr": ""} if run.get("stdout") else {**run, "stderr": text}


def _read_output(source: Json, reading: Reading, for_script: bool) -> None:
    call_id = _call_id(source)
    if source["type"] == "shell_call_output" and (runs := blocks_of(source, "output")):
        for run in runs:
            failed = (run.get("outcome") or {}).get("exit_code") != 0
            reading.outputs.append(ToolOutput(call_id, _printed(run), failed, for_script))
    elif source["type"] in _SHAPED:
        reading.gather([source.get("output"), json.dumps(source.get("tools") or "")], reading.unread)
        reading.outputs.append(ToolOutput(call_id, "", False, for_script, takes_text=False))
    else:
        reading.output(call_id, source, source.get("status") == "failed", "output", for_script)


def _read_hosted(source: Json, reading: Reading) -> None:
    """A call or a result of a tool that the provider runs."""
    kind = source["type"]
    if kind == "image_generation_call" and source.get("result"):
        reading.media.append({"type": "input_image", "image_url": f"data:;base64,{source['result']}"})
        source = {**source, "result": None}
    reading.gather(source, reading.quoted)
    if source.get("call_id"):
        (reading.refers if kind.endswith("_output") else reading.opens).append(source["call_id"])
    if kind == "mcp_approval_request":
        reading.opens.append(source.get("id", ""))
    if source.get("approval_request_id"):
        reading.refers.append(source["approval_request_id"])
    reading.binds_next = kind == "tool_search_call"
