import json

import pytest

from samples import ERROR, TOKEN, build_log
from stillroom import Engine

LOG = f"using {TOKEN}\n" + build_log()


@pytest.fixture
def load(model_server):
    endpoints = {"local": {"url": model_server.url, "api_key_env": "LOCAL_KEY"}}
    return lambda **distill: Engine.load(settings={"distill": distill, "endpoints": endpoints})


def test_no_model_is_asked_by_default(load, model_server):
    assert ERROR in load().distill(LOG, exit_code=1).text
    assert model_server.requests == []


def test_a_summary_is_asked_for_once_after_redaction(load, model_server, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", "sesame")
    model_server.answer = f"One basket test fails. {TOKEN}"
    view = load(model="local/tiny").distill(LOG, exit_code=1)
    assert "exit code 1" in view.text
    assert "One basket test fails." in view.text
    assert TOKEN not in view.text + json.dumps(model_server.requests)
    model_server.answer = "Something else."
    assert load(model="local/tiny").distill(LOG, exit_code=1).text == view.text
    assert [request["model"] for request in model_server.requests] == ["tiny"]
    assert model_server.keys == ["Bearer sesame"]


@pytest.mark.parametrize("fault", [{"status": 500}, {"hangs": True}, {"answer": None}, {"answer": "long " * 5000}])
def test_any_failure_falls_back_to_extraction(load, model_server, fault):
    vars(model_server).update(fault)
    view = load(model="tiny", provider="local", summary_timeout_ms=300).distill(LOG, exit_code=1, session="s")
    assert view.text == load().distill(LOG, exit_code=1).text


def test_a_file_is_never_summarized(load, model_server):
    assert load(model="local/tiny").distill(LOG, "read", {"path": "notes"}).ref
    assert model_server.requests == []
