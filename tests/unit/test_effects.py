"""What a call does to files, and how it ended."""

import pytest

from stillroom.calls.call import Call
from stillroom.calls.effects import effects

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-x\n+y\n*** Add File: b.py\n+z\n*** End Patch"


def found(policy, tool, args):
    return {
        name: sorted(set(paths))
        for name, paths in effects(Call(tool, args), policy.settings, policy.deadline())._asdict().items()
        if paths
    }


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat Makefile", {"read": ["Makefile"]}),
        ("nl -ba a.py | sed -n '1,80p'", {"read": ["a.py"]}),
        ("head -n 20 a.py b.py", {"read": ["a.py", "b.py"]}),
        ("git show HEAD:src/app.py", {"read": ["src/app.py"]}),
        ("cat a.log | grep x", {}),
        ("pytest | tail -5", {}),
        ("make 2>&1 >/dev/null", {}),
        ("type python", {}),
        ("sed -i 's/a/b/' a.py", {"change": ["a.py"]}),
        ("sed -i -e s/a/b/ -e s/c/d/g a.py", {"change": ["a.py"]}),
        ("git apply x.patch", {"change": [""]}),
        ("git -C app apply --3way x.patch", {"change": [""]}),
        ("git am x.patch", {"change": [""]}),
        ("patch -p1 < x.patch", {"change": [""]}),
        ("patch -d src -p1 -i x.patch", {"change": [""]}),
        ("Add-Content a.txt hello", {"change": ["a.txt"]}),
        ("Set-Content -Encoding utf8 -Value hello -Path a.txt", {"replace": ["a.txt"]}),
        ("echo x >> notes.md", {"change": ["notes.md"]}),
        ("echo x | tee -a notes.md", {"change": ["notes.md"]}),
        ("cat > a.py <<'EOF'\nx = 1\nEOF", {"replace": ["a.py"]}),
        ("cat a.py > b.py", {"replace": ["b.py"]}),
        (["apply_patch", PATCH], {"change": ["a.py"], "replace": ["b.py"]}),
        ("ssh -i key -o BatchMode=yes web-1 'sudo cat /etc/hosts'", {"read": ["/etc/hosts"]}),
        ("ssh web-1 tail -n 50 app.conf", {"read": ["app.conf"]}),
        ("ssh web-1", {}),
        ("docker exec -it -w /app shop cat a.py", {"read": ["a.py"]}),
        ("docker compose -f dev.yml exec web sh -c 'echo x > .env'", {"replace": [".env"]}),
        ("kubectl exec -n shop web-0 -- cat a.py", {"read": ["a.py"]}),
        ('pwsh -Command "Get-Content a.ps1 | Select-Object -First 90"', {"read": ["a.ps1"]}),
        ("cmd /c type a.bat", {"read": ["a.bat"]}),
        ("gh api repos/a/b/contents/src/a.go?ref=x --jq .content | base64 -d", {"read": ["src/a.go"]}),
        ("gh api repos/a/b/contents/src", {}),
    ],
)
def test_a_command(default_policy, command, expected):
    assert found(default_policy, "exec", {"command": command}) == expected


@pytest.mark.parametrize(
    ("tool", "args", "expected"),
    [
        ("Read", {"file_path": "src\\a.py"}, {"read": ["src/a.py"]}),
        ("Edit", {"file_path": "a.py"}, {"change": ["a.py"]}),
        ("Write", {"file_path": "a.py"}, {"replace": ["a.py"]}),
        ("str_replace_editor", {"command": "view", "path": "a.py"}, {"read": ["a.py"]}),
        ("str_replace_editor", {"command": "create", "path": "a.py"}, {"replace": ["a.py"]}),
        ("apply_patch", {"input": PATCH}, {"change": ["a.py"], "replace": ["b.py"]}),
        ("tool_call", {"id": "core:read", "args": {"path": "a.py"}}, {"read": ["a.py"]}),
        ("exec", {"input": 'text(await tools.exec_command({cmd: "cat \\"a b.py\\" c.py"}))'}, {"read": ["c.py"]}),
        ("exec", {"input": f"await tools.apply_patch({PATCH!r})"}, {"change": ["a.py"], "replace": ["b.py"]}),
        (
            "exec",
            {"input": f"await tools.apply_patch(`{PATCH}`); await tools.exec_command({{cmd: 'make'}})"},
            {"change": ["a.py"], "replace": ["b.py"]},
        ),
        ("Grep", {"path": "a.py"}, {}),
    ],
)
def test_a_tool(default_policy, tool, args, expected):
    assert found(default_policy, tool, args) == expected


@pytest.mark.parametrize(
    ("tool", "output", "code"),
    [
        ("Bash", "Exit code 137\nKilled\n", 137),
        ("Bash", "Exit code 2\r\nNo such file\r\n", 2),
        ("shell", "Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 3\n", 0),
        ("exec", "tick\n" * 900 + "\n(Command exited with code 2)", 2),
        ("exec", "done\n\n(Command exited with code 2)\n", 2),
        ("exec_command", "Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code -9\nOutput:\n", -9),
        ("exec_command", "Process running with session ID 7\nOutput:\nProcess exited with code 1\nmore\n", None),
        ("Bash", "the child said:\nExit code 4\nand went on\n", None),
        ("Read", "Exit code 1\n", None),
    ],
)
def test_an_exit_code_is_read_only_where_a_host_writes_it(default_policy, tool, output, code):
    assert Call(tool).ended(output, default_policy.settings, default_policy.deadline()).exit_code == code


def test_a_known_exit_code_wins_and_none_is_made_up(engine):
    assert engine.result(Call("Bash", exit_code=0), "Exit code 4\n").call.exit_code == 0
    assert engine.result(Call("Bash", is_error=True), "tick\n" * 3000).text.startswith("[stillroom: failed; ")


def test_a_script_that_only_recalls_is_a_recall(engine):
    script, page = 'text(await tools.mcp__stillroom__recall({ref: "r1"}))', "tick\n" * 3000
    assert engine.result(Call("exec", {"input": script}), page).text == page
