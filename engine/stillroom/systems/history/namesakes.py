"""Which paths in a history end in the same name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from stillroom.systems.history.rounds import Exchange


class Namesakes:
    """Follows a list that changes only at its end. It catches up when asked, since paths are slow to find."""

    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        self._exchanges, self._counted = exchanges, list[Exchange]()
        self._uses = defaultdict[str, Counter[str]](Counter)

    def named(self, name: str) -> Iterable[str]:
        exchanges, counted = self._exchanges, self._counted
        while counted and (len(counted) > len(exchanges) or counted[-1] is not exchanges[len(counted) - 1]):
            self._count(counted.pop(), -1)
        for each in exchanges[len(counted) :]:
            self._count(each, 1)
            counted.append(each)
        return (path for path, uses in self._uses[name].items() if uses)

    def _count(self, exchange: Exchange, change: int) -> None:
        for path in exchange.paths:
            self._uses[path.rpartition("/")[2]][path] += change
