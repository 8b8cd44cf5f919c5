"""Runs both stages over a history, remembers the outcome for its session, and serves `find_tools`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from stillroom.agent import Tool, Toolbox
from stillroom.errors import InputError, StillroomError
from stillroom.messages import Json, dialect_of_tools
from stillroom.prefilter.catalogue import Catalogue
from stillroom.prefilter.judge import Judge
from stillroom.prefilter.offer import Offer, State
from stillroom.prefilter.toollist import FINDER, ToolList
from stillroom.prefilter.turns import fingerprint, spoken, turn_at
from stillroom.results import Results, log

_KEY = "prefilter"
_LISTS_REMEMBERED = 8


class Filtered(NamedTuple):
    tools: list[Json]
    probability: float
    """That the conversation needs a tool."""
    withheld: Sequence[str] = ()


class Prefilter:
    def __init__(self, results: Results) -> None:
        self._policy, self._store = results.policy, results.store
        self._settings = results.policy.settings["prefilter"]
        self._judge = Judge(results)
        self._lists: list[ToolList] = []
        self.tool = Tool(FINDER, {"query": {"type": "string"}}, self._find)
        self._toolbox = Toolbox(results.policy, [self.tool])

    def probability(self, messages: Sequence[Json], session: str = "") -> float:
        """That the conversation needs a tool. Once a turn has needed or used one, it stays high."""
        try:
            return self._probability(messages, session) if self._settings["enabled"] else 1.0
        except Exception as error:
            _report(error)
            return 1.0

    def filter(
        self, messages: Sequence[Json], tools: Sequence[Json], session: str = "", keep: Sequence[str] = ()
    ) -> Filtered:
        """The tools to send with these messages. `keep` names tools that must stay. On any failure, all do."""
        if not isinstance(tools, list | tuple) or not all(isinstance(tool, dict | Mapping) for tool in tools):
            raise InputError("tools must be a list of mappings")
        tools = list(tools)
        if not (tools and self._settings["enabled"] and FINDER in self._toolbox):
            return Filtered(tools, 1.0)
        try:
            probability, known = self._probability(messages, session), self._known(tools)
            if not (withheld := self._withheld(messages, known.catalogue, session, keep)):
                return Filtered(tools, probability)
            (finder,) = self._toolbox.definitions(dialect_of_tools(tools, messages))
            return Filtered(known.without(tools, withheld, finder), probability, sorted(withheld))
        except Exception as error:
            _report(error)
            return Filtered(tools, 1.0)

    def _probability(self, messages: Sequence[Json], session: str) -> float:
        judged: list[float] = []
        for position, message in spoken(messages):
            if message.calls or (message.role == "user" and len(judged) == self._settings["history_turns"]):
                return 1.0
            if message.role == "user":
                judged.append(self._judge.probability(turn_at(messages, position), session, is_latest=not judged))
                if judged[-1] >= self._settings["threshold"]:
                    break
        return float(max(judged, default=1))

    def _known(self, tools: list[Json]) -> ToolList:
        known = next((each for each in self._lists if each.source == tools), None)
        if known is None:
            known = ToolList(tools, self._policy.settings)
            self._lists = [known, *self._lists][:_LISTS_REMEMBERED]
        return known

    def _withheld(
        self, messages: Sequence[Json], catalogue: Catalogue, session: str, keep: Sequence[str]
    ) -> frozenset[str]:
        stored = self._store.sessions.get(session, _KEY) or {}
        state = State(**stored) if session else State()
        if state.withheld == [] and catalogue.is_small:
            return frozenset()
        offer = Offer(state, catalogue, set(keep), self._policy.settings)
        self._catch_up(offer, messages, catalogue, session)
        if withheld := offer.withheld:
            state.catalogue = catalogue.digest
        if session:
            state.seen, state.last = len(messages), fingerprint(messages[-1]) if messages else ""
            self._save(session, vars(state), stored, catalogue)
        elif withheld:
            self._save(session, {"catalogue": state.catalogue}, stored, catalogue)
        return withheld

    def _catch_up(self, offer: Offer, messages: Sequence[Json], catalogue: Catalogue, session: str) -> None:
        """Applies the messages that the state has not seen. Without a session, that is all of them."""
        state = offer.state
        continues = 0 < state.seen <= len(messages) and fingerprint(messages[state.seen - 1]) == state.last
        if len(messages) < state.seen:
            state.changed = False
        news = []
        turns: list[int] = []
        for position, message in spoken(messages, state.seen if continues else 0):
            if message.calls:
                news.append((position, message))
            elif message.role == "user" and not (turns and state.seen and not continues):
                news.append((position, message))  # of a rewritten history, only the last turn is new
                turns.append(position)
            if (message.calls and catalogue.is_small) or len(turns) > self._settings["history_turns"]:
                return offer.everything()
        for position, message in reversed(news):
            if not message.calls:
                turn, history = turn_at(messages, position), messages[: position + 1]
                if self._judge.probability(turn, session, position == turns[0]) < self._settings["threshold"]:
                    offer.chat(history)
                else:
                    offer.task(catalogue.choice(turn), history)
            for call in message.calls:
                if call.name == FINDER:
                    offer.load(set(catalogue.search(str(call.args.get("query") or ""))), messages[:position])
                elif offer.is_bare:
                    offer.everything()
                elif call.name not in state.loaded and call.name in catalogue.names:
                    offer.load({call.name}, messages[:position])
        if state.asked:
            offer.load(set(state.asked), messages)
            state.asked = []
        if state.withheld is None:
            offer.everything()
        return None

    def _save(self, session: str, state: Json, stored: Json, catalogue: Catalogue) -> None:
        """`find_tools` may run in another process, so the catalogue is stored too: once, for all its sessions."""
        if state == stored and session:
            return
        sessions, shelf = self._store.sessions, f"{_KEY}:{catalogue.digest}"
        with self._store.database.writing():
            sessions.set(session, _KEY, state)
            if state["catalogue"] == catalogue.digest:
                if not sessions.get(shelf, "held"):
                    sessions.set(shelf, "tools", catalogue.serialized)
                sessions.set(shelf, "held", True)

    def _find(self, arguments: dict[str, Any], session: str) -> str:
        sessions, say = self._store.sessions, self._policy.say
        digest = State(**sessions.get(session, _KEY) or {}).catalogue
        if not (serialized := sessions.get(f"{_KEY}:{digest}", "tools")):
            return say("tools_all_offered")
        catalogue = self._known(json.loads(serialized)).catalogue
        if not (names := catalogue.search(arguments.get("query", ""))):
            return say("tools_not_found", names=", ".join(catalogue.tools))
        if session:
            with self._store.database.writing():
                state = State(**sessions.get(session, _KEY) or {})
                state.asked = sorted({*state.asked, *names})
                sessions.set(session, _KEY, vars(state))
        chars = self._settings["selection"]["summary_chars"]
        summaries = {name: " ".join(str(catalogue.tools[name].get("description") or "").split()) for name in names}
        found = "\n".join(say("tool_found", name=name, summary=text[:chars]) for name, text in summaries.items())
        return say("tools_loaded_all" if catalogue.is_small else "tools_loaded", tools=found)


def _report(error: Exception) -> None:
    reason = error if isinstance(error, StillroomError) else type(error).__name__  # others may quote the content
    log.warning("the prefilter failed, so every tool stays: %s", reason)
