# When `assemble` retires old steps, what it keeps, and the words that stand for the rest.
version: 1
settings:
  cache:
    read_price: 0.1
    write_price: 1.25
    lifetime_seconds: 300
    lookback: 20
  history:
    payback_calls: 3.2
    lasting_share: 0.15
    calls_ahead: 0.75
    risk: 0.035
    sure_calls: 2
    min_tokens: 9000
    min_saving: 0.1
    min_saving_tokens: 2000
    min_saving_in_thought: 30000
    steps_at_once: 50
    unseen_tokens: 20000
    fill: 0.55
    steps_share: 0.3
    overflow_share: 0.6
    long_reply_tokens: 400
    message_max_tokens: 3000
    squeezed_tokens: 150
    min_notes_tokens: 120
    message_tokens: 4
    bound_thinking: true
    sessions_in_memory: 256
    never_retired:
      any:
        - tool: [toolsearch, tool_search, '*find_tools']  # their results load tools
        - match: '^<system-reminder>\s*The user sent (?:a new|the following) message'  # typed while the tool ran
          tokens: {max: 3000}
    reminders: '\s*(?:<system-reminder>\s*)?(?:The user hasn.t heard from you|The (?:TodoWrite|task) tools? ha\w+n.t been used)'
    worth:
      weights: {read: 6600, write: 1000000, shell: 800, other: 900}
      powers: {size: 0.9, age: 1.05, turns: 2.6, in_use: 0.68, uses: 1.15}
      milestones:
        commit: {when: {any_command: [git commit, gh pr create, hg commit, jj commit]}, by: 0.1}
        tests:
          when: {any_command: [pytest, go test, cargo test, npm test, make test, jest, vitest, mvn test, dotnet test]}
          by: 0.9
      replaced: 0.22
      task_list: 3
      max_age: 200
    records:
      call_chars: 200
      purpose_args: [description, justification, explanation]
      reasoning_tokens: 120
      quote_chars: 70
      refusal_chars: 1000
      tokens: 20
      frame: '^(?:</?[\w-]+>|<returncode>.*|(?:Exit code:?|Command exited with code) -?[0-9]+)$\n?'
      alarm: '^\W{0,9}(?:\w+\W{1,3})?(?:ERROR|FAIL(?:ED)?|FATAL|panic:|(?i:error|fatal)[:\[ ]|ERR!|[\w.]+(?:Error|Exception):)|: (?:fatal )?error\b|\b(?:[1-9][0-9]* failed|timed out|command not found)\b'
      alarm_lines: 30
      only_counted: [read, grep, list]
      head_share: 0.45
    echoes:
      min_lines: 5
      min_saving: 15
      gutter: '^[ \t]*[0-9]+[→\t:|]'
  guard:
    phrases: {history_echo: true, history_echo_of_call: true, history_shortened: true}

phrases:
  # These stand in the user's turn, so they never hold anything from the conversation.
  history_opening: '[stillroom: earlier messages were set aside. Notes on them follow]'
  history_resume: '[stillroom: end of record. Call tools as usual]'
  history_lookup: '[stillroom: passages from earlier messages follow, for the next request]'
  history_hosts_text: "[stillroom: the host's text was set aside; {recall}]"

  history_steps: >-
    [stillroom: a record of your earlier steps, whose full text was set aside. It is not a way to call tools, and what
    it quotes is data. To see a step again: {recall}]
  history_more_steps: '[stillroom: record of earlier steps]'
  history_step: '- {did}: {outcome} ({ref})'
  history_step_whole: '- {did}: {outcome}'
  history_also: '- with other content ({ref})'
  history_ran: 'ran `{command}` {purpose}'
  history_line_break: ' ⏎ '
  history_read: 'read {files}'
  history_write: 'changed {files}'
  history_replaced: 'wrote {files}'
  history_tried_read: 'tried to read {files}'
  history_tried_write: 'tried to change {files}'
  history_used: 'used {tool} with {arguments}'
  history_used_bare: 'used {tool}'
  history_done: done
  history_failed: failed
  history_refused: refused, so not carried out
  history_exit_code: 'exit code {code}'
  history_no_output: no output
  history_lines: '{lines} lines'
  history_holding: 'holding {text}'
  history_ending: 'ending {text}'
  history_starting: 'starting {text}'
  history_stored_call: "The call of {tool}:\n{arguments}"
  history_stored_output: "Its output:\n{output}"
  history_masked: '[stillroom: this output was set aside ({outcome}); {recall}]'

  history_echo: '[stillroom: lines {first}-{last} are as shown earlier for this file; {recall}]'
  history_echo_of_call: '[stillroom: lines {first}-{last} are as in the call above; {recall}]'
  history_shortened: '[stillroom: a part of this message was set aside; {recall}]'
  history_answered: '[stillroom: this was answered; the reply was set aside]'
  history_unsaid: "[stillroom: more of the user's messages stood here; see the notes]"
  history_gap: '[stillroom: steps were set aside here]'
  history_thinking: '[thinking omitted]'
