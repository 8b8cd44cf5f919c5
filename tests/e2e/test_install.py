"""Installed outside the checkout, from a wheel and from a git URL, the command works with what it ships."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def wheel(folder):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_a_clean_install(source, tmp_path):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program, *words, **options):
        command = [tmp_path / "venv" / "bin" / program, *words]
        return subprocess.run(command, cwd=tmp_path, env=clean, check=True, stdout=subprocess.PIPE, **options).stdout

    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    run("pip", "install", "-q", source(tmp_path))
    # Any download would now fail.
    clean |= dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], "offline://")

    log = gzip.decompress((ROOT / "examples" / "ci.log.gz").read_bytes())
    view = json.loads(run("stillroom", "distill", "--exit-code", "1", "--budget", "1200", "--json", input=log))
    assert "FAIL: test_whitespace" in view["text"]
    assert view["tokens_out"] <= 1200 < 100_000 < view["tokens_in"]
    assert run("stillroom", "recall", view["ref"], "--whole") == log

    run("stillroom", "policy", "init")
    assert b"0 failed" in run("stillroom", "policy", "test", "policy.yaml")
    package = next(tmp_path.glob("venv/lib/*/site-packages/stillroom"))
    assert json.loads((package / "schemas" / "policy.schema.json").read_bytes()) == json.loads(
        run("stillroom", "policy", "schema")
    )
    for shipped in ("policies/default.yaml", "hosts/openclaw/plugin/openclaw.plugin.json"):
        assert (package / shipped).is_file()
    assert list(package.glob("ui/**/*.html"))
