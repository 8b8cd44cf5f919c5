# Lists of files and search hits: a folder or a file is named once, and every location shown stays intact.
version: 1
settings:
  guard:
    phrases: {hits_totals: true, hits_omitted: true, hit_files_omitted: true, paths_totals: true, folders_omitted: true}
    fields: {numbers: '[\d ]+'}

phrases:
  hits_totals: '[{shown} of {count} hits shown, grouped under their {files} files]'
  hits_file: '{name}:'
  hits_omitted: '[omitted hits at {numbers}]'
  hit_files_omitted: '[omitted: {count} lines from {files} other files]'
  paths_totals: '[{shown} of {count} entries shown, grouped under their {folders} folders]'
  folders_omitted: '[{count} entries in {folders} more folders omitted]'
  entries_omitted: '[{count} omitted]'
  others_omitted: '[{count} other lines omitted]'
  under_folder: '[paths are under {folder}]'

classifiers:
  - id: grep-context
    description: Hits with the lines around them are a way to read code, and get quoted in edits.
    multiplier: 2
    when:
      any: [{family: grep}, {command: &greps [grep, egrep, fgrep, rg, ag, ack, git grep]}]
      lines: {match: '^(?:\S+-)?[0-9]+-(?:\s|$)', count: 3, share: 0.2}

groups:
  listing:
    - scale: {match: '(?:^|/)(?:node_modules|__pycache__|\.git|\.venv|venv|site-packages|vendor|dist)/|\.pyc$', by: 0.2}
    - score: {label: other, first: 3, last: 3, weight: 3}
    - use: host-notes

rules:
  - id: grep-hits
    description: Show hits from each file in turn, and count the rest.
    when:
      any:
        - family: grep
        - any_command: *greps
        - {command_line: '\bgrep\b', lines: {match: '^[^\s:]+:[0-9]+:', share: 0.8}}
    split:
      hits: {share: 0.8, locations: 4, names: {share: 0.12, max_tokens: 300}}
    steps:
      - score: {weight: 0.4}
      - score: {label: hit, weight: 2}
      - taper: {power: 0.4}
      - relevant: {weight: 2}
      - spread: {forward: 0.85, backward: 0.6}
      - by_size: {power: 0.4}
      - fold: {ignore: '0123456789', power: 0.5}
      - score: {label: file, weight: 1.3}
      - use: listing

  - id: file-list
    description: Show the upper folders and what the intent asks about, and count the rest.
    when:
      not: {command_line: '\b(?:ls|find)\b[^|;&]* -(?:[a-zA-Z]*l[a-zA-Z]*|ls)\b'}  # long listings are tables
      any:
        - family: [list, grep, editor]
        - any_command: [ls, find, fd, fdfind, locate, git ls-files, git ls-tree --name-only, rg --files, rg -l, grep -l, grep -rl]
        - {not: {category: file}, lines: {match: '^[\w.@~-]*/[\w./@+-]+$', count: 10, share: 0.9}}
    split:
      paths: {share: 0.8}
    steps:
      - score: {weight: 1}
      - score: {label: folder, weight: 1}
      - taper: {power: 0.2}
      - scale: {match: '^(?:\./)?+[^/]+/', by: 0.6}
      - scale: {match: '^(?:\./)?+(?:[^/]+/){2}', by: 0.6}
      - scale: {match: '^(?:\./)?+(?:[^/]+/){3}', by: 0.6}
      - relevant: {weight: 4}
      - use: listing

  - id: file-tree
    description: Show the upper levels of a drawn tree and what the intent asks about.
    when:
      not: {any: [{category: file}, {failed: true}]}
      lines: {match: '^[│|\s]*(?:[├└]─|[|`+]--)', count: 10, share: 0.8}
    split:
      lines: {names: {share: 0.2, max_tokens: 300}}
    steps:
      - score: {match: '^(?:[├└]|[|`+]-|[^\s│|])', weight: 4}
      - score: {match: '^[│|\s]{2}(?:[├└]|[|`+]-)', weight: 2}
      - score: {match: '^[│|\s]{4}(?:[├└]|[|`+]-)', weight: 0.8}
      - score: {match: '(?i)\b(?:unmet|invalid|missing|extraneous|error)\b', unless: OPTIONAL, weight: 4}
      - scale: {match: ' deduped$', by: 0.5}
      - relevant: {weight: 6}
