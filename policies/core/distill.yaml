# The distiller's thresholds and wording.
version: 1
settings:
  distill:
    enabled: true
    aggressiveness: moderate
    multipliers: {conservative: 1.5, moderate: 1.0, aggressive: 0.6}
    view_tokens: {output: 1200, patch: 600, file: 1000, asked_for: 4500}
    round_trip_tokens: 1000
    asked_for_max_tokens: 12000
    tool_output_max_tokens: null
    patch_max_tokens: null
    file_content_max_tokens: null
    repeat:
      # Durations, times of day and memory addresses.
      ignore: '[0-9]++(?:[.,][0-9]++)? ?(?:[mµnu]?s|secs?|seconds?|min)\b|[0-9]++:[0-9]{2}:[0-9]{2}[.,0-9]*+|0x[0-9a-f]{6,}+'
      narrower: '(?:^|\|) *(?:[ef]?grep|rg|head|tail|sed|awk|jq|cut|Select-\w+)\b|\b(?:offset|limit|view_range|start_?[lL]ine|pattern)\b'
      recent_seconds: 600
    preserve: []
    exempt_families: [recall]
    max_input_mb: 64
    max_line_chars: 600
    time_stamp: '(?:[0-9]{4}-[0-9]{2}-[0-9]{2}[ T]|[A-Z][a-z]{2} [ 0-9]?[0-9] |[0-9]{2}/\w{2,3}/[0-9]{4}[: ])?[0-9]{1,2}:[0-9]{2}:[0-9]{2}'
    noise:
      # Colours.
      - {sign: "\e", match: '\x1b\[[0-9;]*+[mK](?:\x1b\[[0-9;]*+[mK])*+'}
      # Cursor moves, window titles and links.
      - sign: "\e"
        match: '\x1b(?:\[[0-9;?]*+[ -/]*+[@-~]|\][^\x07\x1b\r\n]{0,2000}(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78M])'
      - {sign: travis_, match: 'travis_(?:time|fold):[\w:.,=-]*+\r?'}
      # GitHub Actions' time stamp.
      - {sign: Z, match: '^\ufeff?[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{7}Z '}
      - {sign: "\r", match: '\r++(*SKIP)$'}
      # Progress redraws its line, and only the last drawing was left on the screen: a count such as 7/90, a percentage.
      - {sign: "\r", match: '(?:\r(?:[^\r\n/]{0,200}+/(?<=[0-9B]/)[0-9]++(?!/)[^\r\n]{0,200}+| *+)(?=\r)){1,1000}+'}
      - {sign: "\r", match: '(?<![^\r\n])[^\r\n%]{0,200}+(*SKIP)%[^\r\n]{0,200}+(*SKIP)\r'}
      - {sign: "\r", match: '\r', replace: ' '}
      - {sign: ["\0", "\a", "\b"], match: '[\x00\x07\x08]+'}
    host_cuts:
      - sign: [runcated, RUNCATED]
        match: &truncated >-
          (?xi)(?:\[|…|\.\.\.)[\ .…(\[]{0,5}[0-9][0-9,]{0,12}\ (?:more\ )?(?:char(?:acter)?s|tokens|lines|bytes)\ truncated[\])…]?
          |[\[<(][.…\ ]{0,4}(?:\w{1,8}\ )?(?:output|content|response|results?|observation|logs?)\ (?:(?:was|is|are)\ )?truncated
          |Warning:\ truncated\ output
          |(?:…|\.\.\.|^)\ ?[(\[]truncated[)\]]|(?:\[|…|\.\.\.)\ ?truncated\ [0-9][0-9,]{0,12}\ \w+
      - sign: ' omitted'
        match: &omitted '(?:…|\.\.\.) ?[(\[]?(?:[0-9][0-9,]{0,12} (?:lines|characters|bytes) omitted|omitted [0-9][0-9 of,]{0,24} (?:lines|characters|bytes))'
      - {sign: ' more lines', match: &more '^(?:…|\.\.\.|\[) ?[(\[]?[0-9][0-9,]{0,12} more lines'}
      - {sign: ' elided', match: &elided '[0-9]{1,12} characters elided'}
      - {sign: ' clipped', match: &clipped '<response clipped>|\[output clipped'}
      - {sign: 'Output too large', match: &saved 'Output too large \([0-9]'}
      - {sign: '[Showing l', match: &showing '\[Showing l(?:ines|ast) [0-9][\w .-]{0,40}'}
      - {sign: '[stillroom: the middle', match: 'the middle of the output is missing'}
    untrusted_markers: '<<<(?:END_)?EXTERNAL_UNTRUSTED_CONTENT(?: id=\\*"(?P<id>\w{1,64})\\*")?>>>'
    model: null
    provider: null
    summary_timeout_ms: 10000
    summary_input_tokens: 8000
  guard:
    phrases: {notice_of_cut: true}
    fields: {marker: '[^\n]{1,80}?', recall: '[^\n]{0,80}?r\d{15}'}
  stats:
    baseline_tokens: 25000
  recall:
    page_tokens: 4000
    query_tokens: 1200
    match_chars: 600

phrases:
  recall_call: 'recall {ref}'
  notice: 'partial view, source intact; for the rest: {recall}'
  notice_of_cut: 'partial view of an output that arrived already cut, where it says "{marker}"; for the rest of what arrived: {recall}'
  failed: 'exit code {exit_code}; {notice}'
  failed_without_code: 'failed; {notice}'
  header: '[stillroom: {notice} ({lines} lines)]'
  summary_header: "[stillroom: a model's summary of {lines} lines; {notice}]"
  nothing_shown: 'all omitted: {recall}'
  lines_omitted: '[lines {first}-{last} omitted]'
  line_omitted: '[line {line} omitted]'
  line_part_omitted: '[part of line {line} omitted]'
  repeats: '[×{count} like the above{ends}; numbers and names may differ]'
  repeats_first: ', the first on line {line}'
  repeats_last: ', the last on line {line}'
  repeats_time: '{line} at {time}'
  tally: '[{count} lines of {what} are among those left out]'
  clipped: '[stillroom: this output had {chars} characters; its middle was too large to keep. Write it to a file to read it all]'
  clipped_here: '[stillroom: the middle of the output is missing here]'
  untrusted: "<<<EXTERNAL_UNTRUSTED_CONTENT id=\"{id}\">>>\n{text}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id=\"{id}\">>>"
  redacted: '[REDACTED by stillroom: {kind}]'
  withheld: '[stillroom: output withheld, because it could not be checked for secrets. Ask for a smaller part]'
  recall_lines: '[{ref}: lines {first}-{last} of {lines}]'
  recall_matches: '[{ref}: matching lines, of {lines}]'
  recall_query: '[{ref}: the most relevant of {lines} lines]'
  recall_excerpt: '{line}@{offset}: …{text}…'
  recall_more: '[more: recall again with lines={lines}]'
  recall_nothing: '[{ref}: no match in lines {first}-{last}]'
  ref_unknown: 'unknown ref {ref}: nothing is stored under it for this session. Check it, or run the tool again'
  ref_gone: 'the original of {ref} is gone from the store for good. To see it, run this again: {call}'
  tool_error: '[stillroom: {error}]'

groups:
  host-notes:  # what a host says about its own cuts, or about the outcome
    - id: markers
      score: {match: [*truncated, *omitted, *more, *elided, *clipped, *saved, *showing, '<elided_chars>'], first: 2, last: 2, weight: 40}
    - id: outcome
      score: {match: '(?i)<returncode>|exit(?:ed with)? code:? [0-9]', first: 1, last: 1, weight: 20}
  # A read or a diff may be followed, in the same command line, by a command that went wrong.
  after-every-rule:
    - id: last-lines
      when: &chained
        category: [file, patch]
        any: [{failed: true}, {command_line: '(?:;|&&|\|\||\n)\s*+(?!(?:cat|sed|head|tail|nl|git (?:diff|show))\b)\S'}]
      score: {last: 1, before: 3, weight: 1000, decay: 0.3}
    - id: errors
      when: *chained
      score:
        match: '^(?:Traceback \(most recent|[\w.]*(?:Error|Exception): |(?:error|fatal): |[\w./-]+: .*(?:No such file|not found|denied))'
        last: 2
        after: 3
        weight: 1000
        decay: 0.3
  recall-query:
    - {id: query, relevant: {weight: 10}}
    - {id: similar, fold: {ignore: '0123456789', power: 0.5}}
    - {id: context, spread: {forward: 0.3, backward: 0.2}}
    - {id: floor, score: {weight: -0.5}}
