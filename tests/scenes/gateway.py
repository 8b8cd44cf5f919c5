from conversations import exchange, user
from samples import build_log
from scenes import scene
from stillroom.hosts.gateway import Endpoint, Gateway


@scene()
def gateway(engine, folder):
    messages = [user("go"), *exchange("openai", 0, build_log(600))]
    headers = {"thread-id": "main", "x-claude-code-agent-id": "helper"}
    for can_recall, tool in [(False, {"name": "stillroom_recall"}), (True, {"type": "custom", "name": "exec"})]:
        body = {"messages": messages, "tools": [tool]}
        outgoing = Gateway(engine, can_recall).rewrite(body, Endpoint("openai"), headers, scope=str(can_recall))
        yield outgoing.session, outgoing.sent
    yield Gateway(engine, True).rewrite(body, Endpoint("openai"), {"x-openai-subagent": "guardian"}).mode
    memory = {"name": "recall", "parameters": {"properties": {"query": {}}}}
    yield Gateway(engine).rewrite(body | {"tools": [memory]}, Endpoint("openai"), {}).mode
    yield Gateway(engine).is_too_long("prompt is too long")
