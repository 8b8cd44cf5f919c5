"""Inputs that no policy was tuned on: the standard library's own text, a real test log, and seeded data."""

import difflib
import gzip
import json
import random
import sysconfig
from functools import cache
from itertools import count, cycle
from pathlib import Path

STDLIB = Path(sysconfig.get_path("stdlib"))
MODULES = ["argparse", "typing", "inspect", "tarfile", "pydoc", "doctest", "difflib", "mailbox", "subprocess", "pickle"]


@cache
def sources():
    return {name: (STDLIB / f"{name}.py").read_text(encoding="utf-8") for name in MODULES}


@cache
def sentences():
    from pydoc_data.topics import topics

    found = " ".join(" ".join(topics.values()).split()).split(". ")
    return [f"{each}." for each in found if 40 < len(each) < 200 and each.replace(" ", "").replace(",", "").isalpha()]


def first(parts, size):
    taken = []
    for part in parts:
        taken.append(part)
        if (size := size - len(part)) <= 0:
            break
    return taken


def prose(dice, number):
    return " ".join(dice.choices(sentences(), k=number))


def log(size):
    text = gzip.decompress((Path(__file__).parents[2] / "examples" / "ci.log.gz").read_bytes()).decode()
    lines = text.splitlines(keepends=True)
    failure = next(index for index, line in enumerate(lines) if "exited with 1" in line)
    return "".join(reversed(first(cycle(reversed(lines[: failure + 1])), size)))


def source(size):
    return "".join(first(cycle("".join(sources().values()).splitlines(keepends=True)), size))


def patch(size):
    def lines():
        for turn, (name, text) in enumerate(cycle(sources().items())):
            old, path = text.splitlines(keepends=True)[:600], f"lib{turn}/{name}.py"
            yield f"diff --git a/{path} b/{path}\n"
            yield from difflib.unified_diff(
                old, [line.replace("None", "UNSET") for line in old], f"a/{path}", f"b/{path}"
            )

    return "".join(first(lines(), size))


def grep(size):
    hits = (
        f"lib{turn}/{name}.py:{number}:{line}\n"
        for turn, (name, text) in enumerate(cycle(sources().items()))
        for number, line in enumerate(text.splitlines(), 1)
        if "def " in line
    )
    return "".join(first(hits, size))


def api(size):
    dice = random.Random(1)
    items = (
        json.dumps(
            {
                "id": number,
                "state": dice.choices(["open", "closed", "error"], [50, 50, 1])[0],
                "title": prose(dice, 1),
                "owner": {"login": f"user{dice.randrange(99)}", "url": f"https://example.org/users/{number}"},
                "labels": dice.sample(MODULES, 2),
            },
            indent=2,
        )
        for number in count()
    )
    return "[" + ",\n".join(first(items, size)) + "]"


def table(size):
    dice = random.Random(2)
    rows = (f"{number},{dice.choice(MODULES)},{dice.gauss(20, 5):.2f},{dice.randrange(999)}\n" for number in count())
    return "id,name,value,count\n" + "".join(first(rows, size))


def page(size):
    dice = random.Random(3)
    sections = (f"<h2>Part {n}</h2>\n<p>{prose(dice, 4)} <a href='/part/{n}'>More</a></p>\n" for n in count())
    return f"<!doctype html><html><body><nav>Home</nav><main>{''.join(first(sections, size))}</main></body></html>"


def text(size):
    dice = random.Random(4)
    return "".join(first((prose(dice, 3) + "\n" for _ in count()), size))


INTENT = "Why are tabs expanded to the wrong width? Let me look at how the formatter wraps its text."
KINDS = {  # the generator, the tool, the command line, and the exit code
    "log": (log, "exec", "./ci.sh", 1),
    "source": (source, "exec", "cat lib/tool.py", 0),
    "patch": (patch, "exec", "git diff", 0),
    "grep": (grep, "exec", "grep -rn 'def ' .", 0),
    "json": (api, "exec", "curl -s https://example.org/items", 0),
    "csv": (table, "exec", "cat data.csv", 0),
    "html": (page, "exec", "curl -s https://example.org/guide", 0),
    "text": (text, "exec", "./report", 0),
}


def history(length):
    """A coding session in OpenAI's format."""
    dice, lines, messages = random.Random(5), source(600_000).splitlines(), []
    for number in range(length // 2):
        if number % 10 == 0:
            messages.append({"role": "user", "content": f"Fix step {number} in lib/tool.py. {prose(dice, 1)}"})
        start = dice.randrange(len(lines) - 40)
        command = json.dumps({"command": f"sed -n {start},{start + 40}p lib/{dice.choice(MODULES)}.py"})
        call = {"id": f"call{number}", "type": "function", "function": {"name": "exec", "arguments": command}}
        messages.append({"role": "assistant", "content": prose(dice, 2), "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": "\n".join(lines[start : start + 40])})
    return messages[:length]


def tools(number):
    dice = random.Random(6)
    return [
        {
            "type": "function",
            "function": {
                "name": f"{dice.choice(MODULES)}_{index}",
                "description": prose(dice, 2),
                "parameters": {"type": "object", "properties": {"query": {"type": "string", "description": "Text."}}},
            },
        }
        for index in range(number)
    ]
