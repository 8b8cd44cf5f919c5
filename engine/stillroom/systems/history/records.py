"""The words that stand for what has left a request. They tell of calls in the past tense, never in a call's form."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal

from stillroom.calls.call import Call
from stillroom.calls.effects import effects
from stillroom.systems.capsule.outcomes import confirms_a_change
from stillroom.systems.capsule.questions import options_in
from stillroom.systems.capsule.record import Part, one_line
from stillroom.systems.history.desk import Desk
from stillroom.systems.history.entries import Swap
from stillroom.systems.history.namesakes import Namesakes
from stillroom.systems.history.plan import Fate
from stillroom.systems.history.rounds import Exchange, Round
from stillroom.systems.results.facts import ToolResult
from stillroom.text.patterns import Deadline, pattern
from stillroom.text.refs import ref_of


class Records:
    """Everything is made from the redacted form in which messages are stored."""

    def __init__(self, desk: Desk, namesakes: Namesakes) -> None:
        self._namesakes = namesakes
        self._desk, self._policy, self._say = desk, desk.policy, desk.policy.say
        self._settings = desk.policy.settings["history"]["records"]
        self._refs: list[str] = []
        self._spelled: set[str] = set()
        self.texts: dict[str, str] = {}
        """What the refs that were given out stand for. It must be stored before they are sent."""

    def retired(self, round_: Round) -> Fate:
        parts, self._refs = self._parts(round_), []
        said = "\n".join(part.text.strip() for part in parts if part.origin == "assistant")
        lines, thoughts = [said] if said else [], [part.text for part in parts if part.origin == "thought"]
        if round_.narration_tokens < round_.text_tokens:
            unfenced = said.replace("```", "")  # a cut could leave a block open
            lines, thoughts = [self._both_ends(unfenced, round_.narration_tokens, "…", " ")], [said, *thoughts]
        for exchange in round_.exchanges:
            lines.append(self._step(exchange, thoughts))
            thoughts = []
        answered = {each.output.call_id for each in round_.exchanges}
        rest = [part for part in parts if part.origin in ("quoted", "media", "host", "notes")]
        rest += [part for part in parts if part.origin == "call" and part.call_id not in answered]
        if rest or thoughts:
            lines.append(self._say("history_also", ref=self._ref([*(part.content for part in rest), *thoughts])))
        return self._fate("record", "\n".join(lines))

    def masked(self, exchange: Exchange) -> Swap:
        output = self._output(exchange)
        ref = exchange.held or self._ref([output])
        return Swap(self._say("history_masked", outcome=self._outcome(exchange, output), ref=ref), ref)

    def retold(self, round_: Round, tokens: int | None) -> Fate:
        """In so many tokens, or else without the host's text."""
        parts, self._refs = self._parts(round_), []
        ref = self._ref([part.content for part in parts])
        text = "\n".join(part.text.strip() for part in parts if part.origin in ("user", "assistant"))
        if tokens == 0 or (tokens is None and text):
            return self._fate("retold", f"{self._say('history_hosts_text', ref=ref)}\n{text}".strip())
        marker = self._say("history_shortened", ref=ref)
        text = text or (round_.text and self._desk.redact(round_.text))
        room = (tokens or 0) - self._policy.settings["history"]["message_tokens"]
        options = options_in(text, self._policy) if round_.kind == "reply" else []
        return self._fate("retold", self._both_ends(text, room, marker, "\n", options))

    def _both_ends(self, text: str, tokens: int, marker: str, between: str, options: Sequence[str] = ()) -> str:
        """A task tends to open a message, and a question or a conclusion to close it. `options` stay in the gap."""
        tokenizer = self._policy.tokenizer
        room = tokens - tokenizer.count(marker) - 2
        if tokenizer.fits(text, room):
            return f"{text}{between}{marker}".strip()
        listed = tokenizer.truncate(
            "".join(f"{each} …\n" for each in options), int(room * self._settings["head_share"])
        )
        room -= tokenizer.count(listed)
        head = _whole_words(tokenizer.truncate(text, int(room * self._settings["head_share"])))
        tail = text[-len(tokenizer.truncate(text, room)) :]
        while tail and (over := tokenizer.count(head + tail) - room) > 0:
            tail = tail[over:]
        tail = _whole_words(tail[::-1])[::-1]
        hidden = [each for each in listed.split("\n")[:-1] if each.removesuffix(" …") not in head + tail]
        return between.join([head, marker, *hidden, tail]).strip()

    def _parts(self, round_: Round) -> list[Part]:
        return [part for entry in round_.entries for part in self._desk.recorded(entry).record]

    def _fate(self, kind: Literal["record", "retold"], text: str) -> Fate:
        tokens = (
            self._policy.tokenizer.count(text) + (kind == "retold") * self._policy.settings["history"]["message_tokens"]
        )
        return Fate(kind, text, tokens, self._refs)

    def _ref(self, texts: list[str]) -> str:
        text = "\n\n".join(texts)
        self.texts[ref := ref_of(text)] = text
        self._refs.append(ref)
        return ref

    def _output(self, exchange: Exchange) -> str:
        return self._desk.recorded(exchange.entry).record[exchange.slot].text

    def _step(self, exchange: Exchange, thoughts: list[str]) -> str:
        output, made = self._output(exchange), Part("call", tool=exchange.call.tool)
        if exchange.caller:
            caller, slot = exchange.caller
            made = [part for part in self._desk.recorded(caller).record if part.origin == "call"][slot]
        did, outcome = self._did(exchange), self._outcome(exchange, output)
        long = [value for value in (made.args or {}).values() if len(value) > self._settings["quote_chars"]]
        if not (thoughts or exchange.lists_tasks) and all(value in exchange.paths or value in did for value in long):
            if len(output) <= self._settings["quote_chars"] and one_line(output) in outcome:
                return self._say("history_step_whole", did=did, outcome=outcome)
            ref = exchange.held or self._ref([output])
        else:
            call = self._say("history_stored_call", tool=made.tool, arguments=made.content)
            ref = self._ref([call, self._say("history_stored_output", output=output), *thoughts])
        return self._say("history_step", did=did, outcome=outcome, ref=ref)

    def _did(self, exchange: Exchange) -> str:
        settings, size = self._policy.settings, self._settings["call_chars"]
        args = self._desk.capsules.recorder.cleaned(exchange.call.args or {})
        call = Call(one_line(self._desk.redact(exchange.call.tool)), args)
        if exchange.family == "shell" and (line := call.command_line(settings)):
            command = _ends(self._say("history_line_break").join(line.strip().splitlines()), size)
            purpose = one_line(" ".join(str(args[name]) for name in self._settings["purpose_args"] if name in args))
            return self._say("history_ran", command=command, purpose=_ends(purpose, size)).strip()
        if exchange.effects.told:
            files = list(map(self._named, effects(call, settings, self._policy.deadline()).told))
            if exchange.kind == "read":  # such as the range of lines
                files += _values({name: value for name, value in args.items() if not isinstance(value, str)})
            done = "replaced" if exchange.effects.replace else exchange.kind
            phrase = f"history_tried_{exchange.kind}" if exchange.outcome.is_doubtful else f"history_{done}"
            return self._say(phrase, files=_ends(one_line(", ".join(files)), size))
        if exchange.lists_tasks:  # an old list would tell of open tasks that are done
            args = {name: value for name, value in args.items() if not isinstance(value, list)}
        values = (self._named(value) if value in exchange.paths else value for value in _values(args))
        arguments = _ends(one_line(", ".join(values)), size)
        return self._say("history_used" if arguments else "history_used_bare", tool=call.tool, arguments=arguments)

    def _named(self, path: str) -> str:
        """A path is spelled out once, or every time if another file has the same name."""
        name, is_known = path.rpartition("/")[2], path in self._spelled
        self._spelled.add(path)
        return name if is_known and all(map(path.endswith, self._namesakes.named(name))) else path

    def _outcome(self, exchange: Exchange, output: str) -> str:
        state, code = exchange.outcome.state, exchange.call.exit_code
        told = [self._say(f"history_{state}")] if state else []
        told += [self._say("history_exit_code", code=code)] if code else []
        return ", ".join([*told, *self._gist(exchange, output)]) or self._say("history_done")

    def _gist(self, exchange: Exchange, output: str) -> list[str]:
        """A command's verdict is at its end, and that of any other tool at its start."""
        state, size = exchange.outcome.state, self._settings["quote_chars"]
        deadline = self._policy.deadline(len(output))
        output = ToolResult(output, exchange.call, self._policy).plain  # out of any envelope, and without colours
        writes = exchange.kind == "write" or exchange.lists_tasks
        if writes and not state and exchange.family != "shell" and confirms_a_change(output, self._policy):
            return []
        lines = pattern(self._settings["frame"]).sub("", output, deadline).strip().split("\n")
        if exchange.may_be_refusal and lines[0]:
            return [_escaped("\n".join(output.strip().splitlines()))]  # JSON would leave some line breaks raw
        if sum(map(len, lines)) <= size or not lines[1:]:
            return [_quoted(" ".join(lines), size) if lines[0] else self._say("history_no_output")]
        gist = [self._say("history_lines", lines=len(lines))]
        if exchange.family == "shell" and exchange.kind != "read":
            alarm = self._alarm(lines, deadline) if exchange.call.exit_code != 0 else ""
            gist += [self._say("history_holding", text=_quoted(alarm, size))] if alarm not in ("", lines[-1]) else []
            gist.append(self._say("history_ending", text=_quoted(lines[-1], size)))
        elif state or exchange.kind not in self._settings["only_counted"]:
            gist.append(self._say("history_starting", text=_quoted(lines[0], size)))
        return gist

    def _alarm(self, lines: list[str], deadline: Deadline) -> str:
        """A pipe or a host may lose the exit code, and the last line of a failure is often harmless."""
        alarming, last = pattern(self._settings["alarm"]), reversed(lines[-self._settings["alarm_lines"] :])
        return next((line for line in last if alarming.search(line, deadline)), "")


def _ends(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[: size // 2]} … {text[-size // 2 :]}"


def _quoted(text: str, size: int) -> str:
    return _escaped(_ends(one_line(text), size))


def _escaped(text: str) -> str:
    """So that it ends where we say it does."""
    return json.dumps(text, ensure_ascii=False)


def _whole_words(text: str) -> str:
    return text.rpartition("\n")[0] if "\n" in text[len(text) // 2 :] else text.rpartition(" ")[0] or text


def _values(value: object, name: str = "") -> Iterator[str]:
    """A text speaks for itself; a number or a flag needs its name."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else ((name, each) for each in value):
            yield from _values(inner, key)
    else:
        yield value if isinstance(value, str) else f"{name} {json.dumps(value, default=str)}"
