"""How much each step in view is still worth to the agent, in tokens: it stays while it is worth more than its size."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from stillroom.systems.history.layout import Layout
from stillroom.systems.history.rounds import Exchange, Round


class Move(NamedTuple):
    """Retiring a round, or only some of its outputs."""

    position: int
    round: Round
    outputs: Sequence[Exchange]
    """Empty if the whole round goes."""
    saving: int
    worth: float
    left: int
    """The tokens that stay."""


def at_most(moves: list[Move]) -> list[Move]:
    """All that can be done to a round."""
    return moves if moves[0].outputs else moves[:1]


class Appraisal:
    """A step fades with its age, with the user's later messages and with finished tasks, unless its file is in use."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._rounds, settings = layout, layout.transcript.rounds, layout.policy.settings
        self._settings, self._powers = settings["history"]["worth"], settings["history"]["worth"]["powers"]
        self._frame: int = settings["history"]["records"]["tokens"]
        self._call_tokens = settings["history"]["records"]["call_chars"] / settings["packer"]["chars_per_token"]
        exchanges = [each for position in layout.steps for each in self._rounds[position].exchanges]
        self._task_list = next((each for each in reversed(exchanges) if each.lists_tasks), None)
        self._lent = defaultdict[str, float](float)
        self._freshness: dict[int, float] = {}
        self._in_use: dict[str, float] = {}
        self._uses = Counter[str]()
        self._replaced: dict[str, int] = {}
        self._look_back()

    def choices(self) -> list[list[Move]]:
        """For each round of steps in view but the newest, latest first: retiring it, then masking each output."""
        choices = []
        for position in reversed(self._layout.steps):
            moves = list(self._moves(position)) if position < len(self._rounds) - 1 else []
            if not moves or moves[0].worth >= moves[0].saving:
                self._lend(self._rounds[position])
            choices.append(moves)
        return list(filter(None, choices))

    def _look_back(self) -> None:
        age, turns, milestone, has_spoken = 0, 0, 1.0, False
        young = self._layout.steps[-self._settings["max_age"] :]
        unseen = {name for position in young for each in self._rounds[position].exchanges for name in each.files}
        for position in range(len(self._rounds) - 1, young[0] - 1, -1) if young else ():
            round_ = self._rounds[position]
            if round_.exchanges:  # a talk with no work in between is one turn
                turns, has_spoken = turns + has_spoken, False
            freshness = milestone / ((1 + age) / 10) ** self._powers["age"] / (1 + turns) ** self._powers["turns"]
            self._freshness[position] = freshness
            self._in_use |= dict.fromkeys(mentioned := unseen & round_.mentions, freshness)
            unseen -= mentioned
            for each in round_.exchanges:
                self._uses.update(each.files)
                milestone = min(milestone, each.milestone)
                for path in () if each.outcome.state else each.effects.replace:
                    self._replaced.setdefault(path, position)
            has_spoken |= round_.entries[-1].is_the_users
            if (age := age + (round_.kind in ("steps", "reply"))) > self._settings["max_age"]:
                break

    def _lend(self, staying: Round) -> None:
        """What an output points at is worth the tokens that this saves."""
        for each in staying.exchanges:
            if swap := self._layout.plan.swap(each):
                for name in swap.needs:
                    self._lent[name] += (swap.tokens_in - self._size(each)) / len(swap.needs)

    def _size(self, exchange: Exchange) -> int:
        if swap := self._layout.plan.swaps.get(exchange.name):
            return self._layout.made("tool", swap.text).text_tokens
        return exchange.entry.form.output_tokens[exchange.slot]

    def _moves(self, position: int) -> Iterator[Move]:
        round_, size = self._rounds[position], self._layout.size(position)
        worths = [self._of(each, position) + self._lent[each.name] for each in round_.exchanges]
        if not round_.is_spoken:
            quoted = sum(min(each.call_tokens, self._call_tokens) for each in round_.exchanges if each.kind != "write")
            quoted += sum(self._size(each) for each in round_.exchanges if each.may_be_refusal)
            left = int(round_.narration_tokens + quoted + self._frame * max(len(round_.exchanges), 1))
            other = size - left if not round_.exchanges else sum(each.form.other_tokens for each in round_.entries)
            worth = sum(worths) + self._faded("other", max(other, 0), position)
            yield Move(position, round_, (), size - left, worth, left)
        for each, worth in zip(round_.exchanges, worths, strict=True):
            saving = self._size(each) - 2 * self._frame
            if saving > 0 and each.takes_text and not (each.stays or each.may_be_refusal):
                yield Move(position, round_, [each], saving, worth, size - saving)

    def _of(self, exchange: Exchange, position: int) -> float:
        if exchange is self._task_list:
            return float(self._settings["task_list"] * self._layout.size(position))
        if position not in self._freshness:
            return 0
        swap = exchange.swap
        size = exchange.call_tokens + (swap.tokens_in if swap and swap.needs else self._size(exchange))
        worth = self._faded(exchange.kind, size, position, exchange.files)
        is_obsolete = any(self._replaced.get(path, -1) > position for path in exchange.effects.files)
        return worth * float(self._settings["replaced"]) if is_obsolete else worth

    def _faded(self, kind: str, size: int, position: int, files: Collection[str] = ()) -> float:
        weights, powers, freshness = self._settings["weights"], self._powers, self._freshness.get(position, 0)
        in_use = max([freshness, *(self._in_use.get(name, 0) for name in files)])
        uses = max([1, *(self._uses[name] for name in files)])
        worth = weights.get(kind, weights["other"]) * (size / 1000) ** powers["size"]
        return float(worth * freshness * in_use ** powers["in_use"] / uses ** powers["uses"])
