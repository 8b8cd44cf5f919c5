"""What a conversation is offered, and when changing that pays. The tool list leads the cached prefix."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from stillroom.evaluator.facts import Settings
from stillroom.messages import Json
from stillroom.prefilter.catalogue import Catalogue, Choice
from stillroom.prefilter.turns import is_within


@dataclass
class State:
    """As stored for a session. It names what is withheld, so a tool that is new to the catalogue is offered."""

    withheld: list[str] | None = None
    """None until a first list is chosen."""
    loaded: list[str] = field(default_factory=list)
    """Tools that the model found or called."""
    asked: list[str] = field(default_factory=list)
    """Tools that `find_tools` has promised for the next request."""
    changed: bool = False
    """Whether the list has changed since the history was last shortened. Then it may only grow."""
    seen: int = 0
    last: str = ""
    """The fingerprint of the last of the `seen` messages."""
    catalogue: str = ""


class Offer:
    def __init__(self, state: State, catalogue: Catalogue, kept: Set[str], settings: Settings) -> None:
        self.state, self._catalogue, self._kept = state, catalogue, kept
        self._prices = settings["prefilter"]["cache"]
        self._shrink_chars = self._prices["shrink_tokens"] * settings["packer"]["chars_per_token"]

    @property
    def withheld(self) -> frozenset[str]:
        return self._catalogue.names.intersection(self.state.withheld or ()).difference(self._kept, self.state.loaded)

    @property
    def is_bare(self) -> bool:
        """Whether the conversation has been taken for chat so far."""
        return not self.state.loaded and len(self.state.withheld or ()) >= len(self._catalogue.names)

    def chat(self, history: Sequence[Json]) -> None:
        if self.state.withheld is None:
            self._withhold(self._catalogue.names, history)

    def task(self, choice: Choice, history: Sequence[Json]) -> None:
        unwanted = self._catalogue.names.difference(choice.offered, self._kept, self.state.loaded)
        if self.state.withheld is None:
            self._withhold(unwanted, history)
        elif self.withheld & choice.essential:
            self._withhold(self.withheld & unwanted, history)
        elif not self.state.changed and self._shrinking_pays(unwanted, history):
            self.state.withheld, self.state.changed = sorted(unwanted), True

    def load(self, names: Set[str], history: Sequence[Json]) -> None:
        grows = self.withheld & names
        self.state.loaded = sorted(self._catalogue.names.intersection(names).union(self.state.loaded))
        if grows:
            self._withhold(frozenset() if self._catalogue.is_small else self.withheld, history)

    def everything(self) -> None:
        self.state.changed |= bool(self.state.withheld)
        self.state.withheld = []

    def _withhold(self, names: Set[str], history: Sequence[Json]) -> None:
        """For a list that is written to the cache anyway. If withholding is not worth its risk, all is offered."""
        read, write, requests, regret = (self._prices[key] for key in ("read", "write", "requests", "regret"))
        saved = self._size(names) * (1 - regret) * (write + read * requests)
        pays = bool(names) and self._outweighs(saved, regret, names, history)
        self.state.changed = self.state.withheld is not None
        self.state.withheld = sorted(names) if pays else []

    def _shrinking_pays(self, names: Set[str], history: Sequence[Json]) -> bool:
        read, write, requests, regret = (self._prices[key] for key in ("read", "write", "requests", "regret"))
        freed = self._size(names) - self._size(self.withheld)
        saved = freed * (read * requests - regret * (write - read))
        return freed >= self._shrink_chars and self._outweighs(saved, 1 + regret, names, history)

    def _outweighs(self, saved: float, rewrites: float, withheld: Set[str], history: Sequence[Json]) -> bool:
        """Whether a saving covers writing the offered tools and the history to the cache so many more times."""
        price = rewrites * (self._prices["write"] - self._prices["read"])
        return not price or is_within(history, saved / price - self._size(self._catalogue.names - withheld))

    def _size(self, names: Set[str]) -> int:
        return sum(map(self._catalogue.sizes.__getitem__, names))
