"""Headroom and tokenjuice on the same inputs. Each lives in its own environment, named by a variable."""

import json
import os
import subprocess
from pathlib import Path

HEADROOM = """
import json, sys, time
from headroom import compress
def timed(case):
    function = {"name": "exec", "arguments": json.dumps({"command": case["command"]})}
    messages = [
        {"role": "user", "content": case["intent"]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": "1", "content": case["text"]},
    ]
    start = time.perf_counter()
    result = compress(messages, model="gpt-4o", protect_recent=0, kompress_model="disabled")
    return 1000 * (time.perf_counter() - start), len(result.messages[-1]["content"]) / len(case["text"])
for case in json.load(sys.stdin):
    print("ms", *timed(case), flush=True)
"""
TOKENJUICE = """
import {readFileSync} from "node:fs";
import {reduceExecution} from "tokenjuice";
for (const {command, text, exit_code} of JSON.parse(readFileSync(0, "utf8"))) {
  const start = performance.now();
  const {inlineText} = await reduceExecution({toolName: "exec", command, combinedText: text, exitCode: exit_code},
                                             {maxInlineChars: 4800, recordStats: false});
  console.log("ms", performance.now() - start, inlineText.length / text.length);
}
"""
SECONDS = 15  # for one kind of content, smallest first
OFFLINE = {
    "HEADROOM_OFFLINE": "1",
    "HEADROOM_BEACON": "off",
    "HEADROOM_TELEMETRY": "off",
    "HEADROOM_UPDATE_CHECK": "off",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}


def timings(cases):
    """By peer, each case's milliseconds and the share of it that is left. Cases past its time are missing."""
    found = {}
    if venv := os.environ.get("HEADROOM_VENV"):
        vocabularies = next(Path(venv).glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
        env = os.environ | OFFLINE | {"TIKTOKEN_CACHE_DIR": str(vocabularies)}
        found["Headroom"] = _run([f"{venv}/bin/python", "-c", HEADROOM], cases, env=env)
    if folder := os.environ.get("TOKENJUICE_DIR"):
        found["tokenjuice"] = _run(["node", "--input-type=module", "-e", TOKENJUICE], cases, cwd=folder)
    return found


def _run(command, cases, **options):
    try:
        given = {"input": json.dumps(cases).encode(), "capture_output": True, "timeout": SECONDS, "check": True}
        output = subprocess.run(command, **given, **options).stdout
    except subprocess.TimeoutExpired as expired:
        output = expired.stdout or b""
    return [[*map(float, line.split()[1:])] for line in output.splitlines() if line.startswith(b"ms ")]
