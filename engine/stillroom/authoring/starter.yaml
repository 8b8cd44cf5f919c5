version: 1
extends: [default]                    # your rules are tried before the built-in ones

settings:
  distill:
    aggressiveness: moderate          # conservative shows more, aggressive less

rules:
  - id: my-build
    description: Keep the summary and the errors, drop the progress lines.
    when: {command: mytool build}
    steps:                            # put regexes in single quotes
      - score: {match: '(?i)\berror\b', weight: 5, after: 3}
      - drop: {match: '^progress '}
      - pin: {match: '^SUMMARY '}
    properties:                       # stillroom policy fuzz attacks these
      - survives: '^SUMMARY '
    tests:                            # stillroom policy test runs these
      - input: |
          progress 1 of 2
          error: no space left
          SUMMARY 1 step failed
        repeat: 200                   # short output passes whole, so make it long
        command: mytool build --release
        keeps: [SUMMARY 1 step failed]
        drops: [progress]
