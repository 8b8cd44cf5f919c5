"""Old messages as bounded notes, with the messages themselves stored behind a ref."""

from collections.abc import Sequence
from typing import NamedTuple

from stillroom.capsule import merkle, record
from stillroom.evaluator.facts import Facts
from stillroom.evaluator.packer import pack
from stillroom.evaluator.program import Program
from stillroom.evaluator.units import Units
from stillroom.messages import Message
from stillroom.results import Results
from stillroom.store.database import decompress
from stillroom.store.originals import ref_of


class Capsule(NamedTuple):
    text: str
    root: str
    ref: str


class Capsules:
    def __init__(self, results: Results) -> None:
        self._results, self._policy, self._histories = results, results.policy, results.store.histories

    def build(
        self, messages: Sequence[Message], focus: str | None = None, budget: int | None = None, session: str = ""
    ) -> Capsule:
        """Notes on all of `messages`, within `budget`. Raises StoreError if the messages cannot be stored."""
        policy = self._policy
        records = [record.parts_of(message, self._results.redact) for message in messages]
        texts = list(map(record.encode, records))
        leaves = list(map(merkle.leaf, texts))
        ref = ref_of(root := merkle.root(leaves))
        self._histories.put(session, ref, root, leaves, texts)
        units = Units([row for row in self._rows(records, ("user", "assistant", "call")) if len(row) < 400][::-1])
        facts = Facts("", policy.settings, policy.deadline(len(units.joined)))
        facts.intent = focus or ""
        Program("capsule", [{"relevant": {"weight": 4}}], {}).run(units, facts)
        header = policy.say("capsule_header", messages=len(messages), ref=ref)
        packed = pack(
            units,
            lambda kept: "\n".join([header, *(units.texts[index] for index in reversed(kept))]),
            budget or policy.settings["capsule"]["max_tokens"],
            policy.tokenizer,
            policy.settings["packer"],
        )
        return Capsule(packed.text if packed else "", root, ref)

    def passages(self, messages: Sequence[Message], question: str, session: str = "") -> str | None:
        """The old passages that `question` refers to, if it refers to any."""
        return None

    def stored(self, ref: str, session: str | None) -> str | None:
        """The messages behind a ref. Every line starts with its message's number and its origin."""
        for manifest in self._histories.manifests(ref, session) if ref else ():
            bodies = self._histories.bodies(manifest.history)
            records = [record.decode(decompress(bodies[leaf])) for leaf in manifest.leaves]
            return "\n".join(self._rows(records, ("user", "assistant", "call", "tool", "system", "other")))
        return None

    def _rows(self, records: list[list[record.Part]], origins: Sequence[str]) -> list[str]:
        return [
            f"#{number} {part.origin}: {line}"
            for number, parts in enumerate(records, 1)
            for part in parts
            if part.origin in origins
            for line in part.text.splitlines()
        ]
