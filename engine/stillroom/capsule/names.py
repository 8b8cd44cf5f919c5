"""Notes on the files and identifiers that the work revolves around, each under the place where it was used."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from stillroom.capsule.history import Event, Note
from stillroom.evaluator.patterns import Deadline, pattern
from stillroom.policy.model import Policy


def notes(events: Sequence[Event], policy: Policy, deadline: Deadline) -> Iterator[Note]:
    tuning, longest = policy.settings["capsule"]["names"], policy.settings["capsule"]["note_chars"]
    last = events[-1].message if events else 0

    def weight(kind: str, event: Event) -> float:
        return float(tuning["weights"].get(kind, 0) / (1 + (last - event.message) / tuning["half_life"]))

    uses: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        for path in event.files if event.part.origin == "call" else ():
            uses[" ".join(path[:longest].split())].append(event)
    folder = _shared_folder(uses)
    lead = Note("name", 0, policy.say("capsule_folder", folder=folder), "")
    files: dict[str, Note] = {}
    for path, calls in uses.items():
        latest = max(calls, key=lambda event: (event.edits, event.message))
        inside = folder and path.startswith(folder)
        head = policy.say(
            "capsule_edited" if latest.edits else "capsule_read",
            message=latest.message,
            path=policy.say("capsule_inside", path=path.removeprefix(folder)) if inside else path,
        )
        score = sum(weight("edited" if event.edits else "read", event) for event in calls)
        files[path] = Note("name", latest.message, head, "", ["file"], lead=lead if inside else None, score=score)
    yield from files.values()

    mentions: dict[str, dict[str, float]] = defaultdict(dict)
    homes: dict[str, tuple[float, Note]] = {}
    wanted, size = pattern(tuning["match"]), tuning["chars"]
    for event in events[-tuning["window"] :]:
        origin, text = event.part.origin, event.part.text or "\n".join((event.part.args or {}).values())
        if not (gain := weight(origin, event)):
            continue
        words = text.split() if len(text) <= 2 * size else text[:size].split()[:-1] + text[-size:].split()[1:]
        found = dict.fromkeys(wanted.findall(" ".join(dict.fromkeys(words)), deadline))
        gain /= max(1, len(found) / tuning["crowd"]) ** tuning["crowd_power"]
        file = files.get(event.files[0]) if len(event.files) == 1 else None
        home = file or Note("name", event.message, event.head(policy), "")
        for name in found:
            mentions[name][origin] = mentions[name].get(origin, 0) + gain
            claim = gain * (tuning["file_pull"] if file else 1)
            if name not in homes or claim >= homes[name][0]:
                homes[name] = claim, home
    for name, (_, home) in homes.items():
        if name not in files and f"/{name}" not in files:
            score = sum(total ** tuning["saturation"] for total in mentions[name].values())
            yield Note("name", home.message, home.head, name, list(mentions[name]), lead=home.lead, score=score)


def _shared_folder(paths: Iterable[str]) -> str:
    """The folder that saves most by being spelled out only once."""
    folders = Counter(path[: end + 1] for path in paths for end, char in enumerate(path) if char == "/")
    best = max(folders, key=lambda folder: (folders[folder] - 1) * len(folder), default="")
    return best if folders[best] > 2 and best.count("/") > 2 else ""
