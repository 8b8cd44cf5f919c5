"""What is left of texts without the characters that make no difference."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from stillroom.text.literals import encoded
from stillroom.text.patterns import Deadline, Pattern
from stillroom.text.search import Texts


class Shaped(NamedTuple):
    shapes: list[bytes]
    counts: Counter[bytes]


_known = WeakKeyDictionary[Texts, dict[bytes, Shaped]]()


def without(ignored: bytes, source: Texts) -> Shaped:
    """Each text less these ASCII characters. Several steps ask for the same, so it is kept while the texts live."""
    if ignored not in (known := _known.setdefault(source, {})):
        shapes = source.enclosed.translate(None, ignored).split(b"\n")[1:-1]
        if len(shapes) != len(source):
            shapes = [encoded(text).translate(None, ignored) for text in source.texts]
        known[ignored] = Shaped(shapes, Counter(shapes))
    return known[ignored]


def masked(shapes: Sequence[str | bytes], mask: Pattern, deadline: Deadline) -> list[str]:
    bare = {each: mask.sub("", each if isinstance(each, str) else each.decode(), deadline) for each in set(shapes)}
    return list(map(bare.__getitem__, shapes))
