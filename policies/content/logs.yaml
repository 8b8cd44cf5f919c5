version: 1
groups:
  log:
    - score: {match: '(?i)\b(?:error|fatal|failed|fail|failure|exception|traceback)\b', weight: 4, after: 3}
    - score: {match: 'exited with [1-9]|exit code [1-9]', first: 1, before: 60, weight: 4, decay: 0.95}
    - fold: {ignore: '0123456789', power: 1, note: 4}
    - spread: {forward: 0.7, backward: 0.5}
rules:
  - id: log
    when: {failed: true}
    steps:
      - use: log
