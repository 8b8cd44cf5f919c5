"""Tells an agent that gathers how far it has come. It changes only the text of a result, and only once."""

import logging
from pathlib import Path
from typing import NamedTuple

from stillroom.distill.call import Call
from stillroom.errors import StillroomError, reason_of
from stillroom.evaluator.conditions import globs
from stillroom.pacer.runs import Run, Runs
from stillroom.pacer.status import Progress
from stillroom.results import Distilled, Results

log = logging.getLogger("stillroom")


class Paced(NamedTuple):
    text: str
    line: str = ""
    """The status, for a host that sends it apart from the text."""

    @property
    def joined(self) -> str:
        return self.text.removesuffix("\n") + "\n\n" + self.line if self.line else self.text


class Pacer:
    def __init__(self, results: Results) -> None:
        self._results, self._policy = results, results.policy
        self._settings = settings = results.policy.settings["pacer"]
        self._runs = Runs(results.store, settings["max_tracked_runs"])
        self._gathers = globs(settings["gather_tools"])
        self._writes = globs(settings["notes"]["tools"])

    def pace(
        self,
        call: Call,
        view: Distilled,
        *,
        session: str,
        run: str,
        failed: bool = False,
        has_media: bool = False,
        used_tokens: int | None = None,
        reported_tokens: int | None = None,
        window: int | None = None,
        agent: str | None = None,
        workspace: Path | None = None,
    ) -> Paced:
        """What the model gets. Call it once for each result, and keep the answer: a second call counts again.

        `reported_tokens` is the provider's size of the current prompt and `used_tokens` the caller's own count of it.
        """
        settings, text = self._settings, view.text
        if not settings["enabled"] or (settings["agents"] and agent not in settings["agents"]):
            return Paced(text)
        call, failed = call.inner(self._policy.settings), failed or bool(call.exit_code)
        try:
            if not failed and self._is_note(call):
                self._runs.noted(session, run)
            if not self._gathers(call.tool):
                return Paced(text)
            state = self._runs.gathered(session, run)
            if settings["offload"]["enabled"] and workspace and not (failed or has_media or view.error):
                text = self._offloaded(call, view, state, workspace)
            progress = self._progress(state, reported_tokens, used_tokens, window)
            return Paced(text, progress.line(self._policy, call, view.source))
        except (StillroomError, TimeoutError) as error:
            log.warning("a result was not paced: %s", error)
            return Paced(text)

    def _is_note(self, call: Call) -> bool:
        sign = self._settings["notes"]["path_contains"]
        return bool(sign and self._writes(call.tool)) and any(sign in at for at in call.paths(self._policy.settings))

    def _progress(self, state: Run, reported: int | None, used: int | None, window: int | None) -> Progress:
        tokens, budget = reported or used, (window or 0) - self._settings["reserve_tokens"]
        return Progress(
            state.results,
            state.results - (state.noted_at or 0) if self._settings["notes"]["path_contains"] else None,
            tokens / budget if tokens and budget > 0 else None,
            has_note=state.noted_at is not None,
            reported=bool(reported),
        )

    def _offloaded(self, call: Call, view: Distilled, state: Run, workspace: Path) -> str:
        from stillroom.pacer.offload import Offload

        try:
            return Offload(self._results, call, view, state).text(workspace, self._runs.under_way())
        except Exception as error:
            reason = error if isinstance(error, OSError) else reason_of(error)
            log.warning("a result was not offloaded: %s", reason)
            return view.text
