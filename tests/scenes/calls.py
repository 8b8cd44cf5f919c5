import json

from scenes import scene
from stillroom import Call


@scene()
def effects_of_commands(engine, _):
    marker = engine.policy.say("redacted", kind="key")
    for command in (f"sed -i 's/a/{marker}/' .env", f"echo '{marker}' | tee .env"):
        yield engine.check_call("exec", {"command": command})
    edits = ("sed -i s/a/b/g shop/tax.py", "sed -i -e 1d -e s/a/b/g shop/tax.py", "git apply tax.patch")
    for command in (*edits, "make | tee shop/build.log"):
        call = {"id": "1", "function": {"name": "exec", "arguments": json.dumps({"command": command})}}
        yield engine.capsule([{"role": "assistant", "tool_calls": [call]}])


@scene()
def wrapped_commands(engine, _):
    text = "".join(f"value {n}\n" for n in range(900))
    yield engine.distill(text, "exec", {"command": "ssh -p 22 web-1 sh -c 'head -900 notes'"})
    for script in ('tools.exec_command({cmd: "cat notes"})', 'tools.mcp__stillroom__recall({ref: "r1"})'):
        yield engine.distill(text, "exec", {"input": script})


@scene()
def exit_code_in_the_output(engine, _):
    yield engine.result(Call("exec", {"command": "make"}), "Building.\nCommand exited with code 2").call.exit_code
