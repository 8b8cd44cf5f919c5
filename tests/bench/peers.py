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
    compress(messages, model="gpt-4o", protect_recent=0, kompress_model="disabled")
    return 1000 * (time.perf_counter() - start)
print(json.dumps([timed(case) for case in json.load(sys.stdin)]))
"""
TOKENJUICE = """
import {readFileSync} from "node:fs";
import {reduceExecution} from "tokenjuice";
const times = [];
for (const {command, text, exit_code} of JSON.parse(readFileSync(0, "utf8"))) {
  const start = performance.now();
  await reduceExecution({toolName: "exec", command, combinedText: text, exitCode: exit_code},
                        {maxInlineChars: 4800, recordStats: false});
  times.push(performance.now() - start);
}
console.log(JSON.stringify(times));
"""
OFFLINE = {
    "HEADROOM_OFFLINE": "1",
    "HEADROOM_BEACON": "off",
    "HEADROOM_TELEMETRY": "off",
    "HEADROOM_UPDATE_CHECK": "off",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}


def timings(cases):
    """Milliseconds for each case, by peer."""
    found = {}
    if venv := os.environ.get("HEADROOM_VENV"):
        vocabularies = next(Path(venv).glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
        env = os.environ | OFFLINE | {"TIKTOKEN_CACHE_DIR": str(vocabularies)}
        found["Headroom"] = _run([f"{venv}/bin/python", "-c", HEADROOM], cases, env=env)
    if folder := os.environ.get("TOKENJUICE_DIR"):
        found["tokenjuice"] = _run(["node", "--input-type=module", "-e", TOKENJUICE], cases, cwd=folder)
    return found


def _run(command, cases, **options):
    done = subprocess.run(command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, check=True, **options)
    return json.loads(done.stdout.splitlines()[-1])
