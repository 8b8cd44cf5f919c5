# How the proxy and other gateways understand their clients and providers.
version: 1
settings:
  gateway:
    recall_tools: ['*recall']
    search_args: [query]
    script_tools: [exec]
    session_headers: [thread-id, x-claude-code-session-id, x-opencode-session, x-session-affinity, x-session-id,
                      session-id, session_id]
    agent_headers: [x-claude-code-agent-id]
    side_headers:
      x-openai-subagent: ['guardian*', 'memory*']
      x-claude-code-request-class: [auxiliary]
    too_long: >-
      (?i)context[_ ](?:length|window)[_ ]exceeded|(?:prompt|input) is too long|maximum (?:context|prompt) length|exceeds?
      (?:the )?(?:available |maximum )?context (?:limit|window|size)|input token count.{0,40}exceeds|request_too_large

phrases:
  recall_in_script: "text(await tools.mcp__stillroom__recall({{ref: '{ref}'}}))"
  recall_renamed: 'stillroom_recall {ref}'
  mcp_instructions: >-
    Long results may be shown in part, with a ref; the recall tool reads the rest (ref, and lines, grep or query).
    Never save an omission or REDACTED marker into a file: edit only the lines that you need to change.
  marker_saved: >-
    [stillroom: this call's text holds a marker that stands for content you were not shown. If the call went through,
    the file has lost that content. Restore it from version control or a backup if you can, and tell the user]
  mcp_which_key: >-
    the proxy is serving several API keys, and this server was not told which is yours. Ask the user to start it as
    `stillroom mcp --key-env NAME`; until then, run the tool again
