"""The two files of `openclaw sessions export-trajectory`. Each holds only the active branch."""

import json
from collections.abc import Sequence
from pathlib import Path

from stillroom.errors import InputError
from stillroom.messages import Json
from stillroom.replay.readers import pi, plain
from stillroom.replay.transcript import Record, Transcript, numbered

FORMAT = "OpenClaw export"


def recognises(data: Json) -> bool:
    return data.get("traceSchema") == "openclaw-trajectory"


def read(transcript: Transcript, records: Sequence[Record]) -> None:
    """events.jsonl is in the order of time, and mixes the runtime's events with the transcript's."""
    entries, compiled = [], None
    for record in records:
        event = record.data
        with transcript.reading(record):
            if event["type"] == "context.compiled":
                compiled = Record(record.where, {**event["data"]})
            elif event["source"] == "transcript":
                kind = event["type"].removeprefix("session.") if event["type"].startswith("session.") else "message"
                entry = {**event["data"], "type": kind, "id": event.get("entryId"), "timestamp": event.get("ts")}
                if event["type"] != "tool.call":  # it repeats a block of the reply
                    entries.append((0 + event["sourceSeq"], Record(record.where, entry)))
    if compiled:
        plain.preamble(transcript, compiled, compiled.data.get("systemPrompt"), compiled.data.get("tools"))
    pi.follow(transcript, [record for _, record in sorted(entries, key=lambda pair: pair[0])])


def branch(path: Path, document: Json) -> Transcript:
    """session-branch.json has the system prompt and the tools in files beside it."""
    transcript = Transcript(str(path), FORMAT)
    prompt, tools = path.with_name("system-prompt.txt"), path.with_name("tools.json")
    try:
        system = prompt.read_text("utf-8-sig") if prompt.exists() else None
        definitions = json.loads(tools.read_bytes()) if tools.exists() else None
    except ValueError as error:
        raise InputError(f"{prompt} or {tools} is damaged: {error}") from None
    plain.preamble(transcript, Record(prompt.name, {}), system, definitions)
    pi.follow(transcript, transcript.objects(numbered("entry", document["entries"])))
    return transcript
