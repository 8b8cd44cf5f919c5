"""The public interface. One engine can be shared between threads."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, get_args

from stillroom.agent import Tool, Toolbox
from stillroom.arguments import message_list, optional, optional_budget, required
from stillroom.distill.call import Call
from stillroom.errors import InputError, StillroomError, UnknownRef, in_time
from stillroom.evaluator.trace import Trace
from stillroom.markers import Markers
from stillroom.messages import Dialect, Json, view
from stillroom.paths import PathLike, state_folder
from stillroom.policy import loader
from stillroom.policy.model import Policy
from stillroom.results import Distilled, Results
from stillroom.store import Store
from stillroom.store.originals import Original
from stillroom.store.statistics import Counts
from stillroom.tokens import valid_unicode
from stillroom.writes import written

if TYPE_CHECKING:  # each system is imported on first use, so that a short run pays only for its own
    from stillroom.assembly import Assembled, Assembly
    from stillroom.capsule import Capsule, Capsules
    from stillroom.pacer import Pacer
    from stillroom.prefilter import Filtered, Prefilter
    from stillroom.tiers import Tiers


class Engine:
    def __init__(self, policy: Policy, state_dir: PathLike | None = None) -> None:
        self.policy = policy
        self.store = Store(state_folder(state_dir), policy.settings)
        self.results = Results(policy, self.store)

    @classmethod
    def load(
        cls,
        policy: PathLike | None = None,
        state_dir: PathLike | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> Self:
        """`settings` is shaped like a policy's and wins over it. Raises PolicyError with every problem found."""
        folder = state_folder(state_dir)
        return cls(loader.load(policy, settings=settings, cache=folder), folder)

    def distill(
        self,
        text: str,
        tool: str | None = None,
        args: Mapping[str, Any] | None = None,
        exit_code: int | None = None,
        intent: str | None = None,
        budget: int | None = None,
        session: str | None = None,
        trace: Trace | None = None,
    ) -> Distilled:
        """What the model should see of one tool result. `budget` is a hard cap that replaces the policy's."""
        required(str, "text", text)
        optional(str, tool=tool, intent=intent, session=session)
        optional(int, exit_code=exit_code, budget=budget)
        optional(Mapping, args=args)
        optional_budget("budget", budget)
        call = Call(tool or "", args, exit_code, valid_unicode(intent or ""))
        return self.results.distill(text, call, budget, session or "", trace)

    def recall(
        self,
        ref: str,
        lines: str | None = None,
        grep: str | None = None,
        query: str | None = None,
        session: str | None = None,
    ) -> str:
        """A page of an original for the model, or else why there is none. A session sees only its own originals."""
        try:
            return self.page(ref, lines, grep, query, session)
        except StillroomError as error:
            return self.policy.say("tool_error", error=error)

    def page(
        self,
        ref: str,
        lines: str | None = None,
        grep: str | None = None,
        query: str | None = None,
        session: str | None = None,
    ) -> str:
        """Like `recall`, but raises StillroomError where that explains."""
        from stillroom.recall import Recall

        optional(str, grep=grep, query=query, session=session)
        found = self._original(ref, session)
        try:
            page = self.results.redact(
                Recall(ref, valid_unicode(found.text or ""), self.policy).page(lines, grep, query)
            )
        except TimeoutError:
            raise InputError("the search took too long (settings.evaluator.timeout_ms); try a simpler one") from None
        counts = Counts(recalls=1, tokens_recalled=self.policy.tokenizer.count(page))
        self.store.statistics.add(session or "", found.rule, counts)
        return page

    def original(self, ref: str) -> str:
        """The whole stored text, as redacted. Raises UnknownRef."""
        return self._original(ref, None).text or ""

    def _original(self, ref: str, session: str | None) -> Original:
        ref = str(ref).strip()
        found = self.store.originals.get(ref, session)
        if found is None and (history := self.capsules.stored(ref, session)) is not None:
            return Original(history, "capsule", "")
        if found is None:
            raise UnknownRef(self.policy.say("ref_unknown", ref=ref))
        if found.text is None:
            raise UnknownRef(self.policy.say("ref_gone", ref=ref, call=found.call))
        return found

    def capsule(
        self, messages: Sequence[Json], focus: str | None = None, budget: int | None = None, session: str | None = None
    ) -> "Capsule":
        """Notes on all of these messages, which are stored for recall. `focus` is a question for them to answer."""
        message_list(messages)
        optional(str, session=session)
        return self.capsules.build(list(map(view, messages)), focus, budget, session or "")

    def filter_tools(self, messages: Sequence[Json], tools: Sequence[Json], session: str | None = None) -> "Filtered":
        """The tools worth sending with these messages. If any is withheld, `find_tools` is among them."""
        optional(str, session=session)
        return self.prefilter.filter(messages, tools, session or "")

    def assemble(
        self,
        messages: Sequence[Json],
        tools: Sequence[Json] | None = None,
        session: str | None = None,
        token_budget: int | None = None,
        workspace: PathLike | None = None,
        prompt_tokens: int | None = None,
        force: bool = False,
        agent: str | None = None,
    ) -> "Assembled":
        """The messages and tools for the next model request. Pass the whole history each time.

        `token_budget` is the window less the room for the reply. `prompt_tokens` is the size of the last request as
        the provider reported it. `force` says that the provider refused that request as too long. `agent` is
        for `settings.pacer.agents`.
        """
        message_list(messages)
        optional(str, session=session, agent=agent)
        optional(int, prompt_tokens=prompt_tokens)
        return self.assembly.request(
            messages, tools, session or "", token_budget, workspace, prompt_tokens, force, agent
        )

    def redact(self, text: str) -> str:
        required(str, "text", text)
        with in_time("redaction"):
            return self.results.redact(text)

    def check_write(self, content: object) -> str | None:
        """Why this text, or a call with these arguments, must not be written to a file. None if it may."""
        marker = self._markers.first_in(content)
        return marker and self.policy.say("write_refused", marker=marker)

    def check_call(self, tool: str, args: Mapping[str, Any] | None) -> str | None:
        """`check_write` for any call: it tells by itself whether the call writes, through a shell too."""
        with in_time("the write guard"):
            return self.check_write(written(Call(tool, args), self.policy))

    def agent_tools(self, dialect: Dialect = "openai", names: Sequence[str] | None = None) -> list[dict[str, Any]]:
        """Definitions of the tools that `call_tool` serves."""
        if dialect not in get_args(Dialect):
            raise InputError(f"dialect must be one of {', '.join(get_args(Dialect))}, not {dialect!r}")
        return self.toolbox.definitions(dialect, names)

    def call_tool(self, name: str, arguments: Mapping[str, Any] | str | None = None, session: str | None = None) -> str:
        """Runs one of the agent tools. `arguments` is an object, or its JSON as the model wrote it."""
        return self.toolbox.call(name, arguments, session or "")

    def close(self) -> None:
        self.store.database.close()

    @cached_property
    def _markers(self) -> Markers:
        return Markers(self.policy)

    @cached_property
    def assembly(self) -> "Assembly":
        from stillroom.assembly import Assembly
        from stillroom.history import Assembler

        history = Assembler(self.results, self.capsules)
        return Assembly(self.results, history, self.prefilter, self.pacer, self.tiers, self.toolbox)

    @cached_property
    def capsules(self) -> "Capsules":
        from stillroom.capsule import Capsules

        return Capsules(self.results)

    @cached_property
    def prefilter(self) -> "Prefilter":
        from stillroom.prefilter import Prefilter

        return Prefilter(self.results)

    @cached_property
    def pacer(self) -> "Pacer":
        from stillroom.pacer import Pacer

        return Pacer(self.results)

    @cached_property
    def tiers(self) -> "Tiers":
        from stillroom.tiers import Tiers

        return Tiers(self.results)

    @cached_property
    def toolbox(self) -> Toolbox:
        from stillroom.agent import distiller

        recall = Tool(
            "recall",
            {name: {"type": "string"} for name in ("ref", "lines", "grep", "query")},
            lambda arguments, session: self.page(**arguments, session=session),
            required=["ref"],
        )
        return Toolbox(self.policy, [recall, *distiller.tools(self.results), self.tiers.tool, self.prefilter.tool])
