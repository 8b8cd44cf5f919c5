from stillroom.spec import array, mapping, pattern, record, text

SETTINGS = {
    "gateway": record(
        "How the proxy and the LiteLLM callback understand clients and providers.",
        recall_tools=array("Only a client that has one of these tools is sent less.", text("A name or a glob.")),
        search_args=array("A tool that takes one of these and no `ref` does not count.", text("An argument.")),
        script_tools=array("Custom tools whose script calls the other tools, as in Codex.", text("A name or a glob.")),
        session_headers=array(
            "Headers that name the conversation, tried in order after `x-stillroom-session`.", text("A header.")
        ),
        agent_headers=array("Headers that tell a subagent from its parent.", text("A header.")),
        side_headers=mapping(
            "Headers that mark a side request, such as a review, which is only redacted.",
            array("The values that do.", text("A value or a glob.")),
        ),
        too_long=pattern("Found in a provider's error when the request did not fit the window."),
    )
}
