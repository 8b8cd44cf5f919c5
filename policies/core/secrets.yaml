# Secrets that never reach the model or the store.
version: 1
settings:
  redact:
    enabled: true
    allow: []
redactions:
  - id: github-token
    match: '\bgh[pousr]_[A-Za-z0-9]{36,}'
    entropy: 3
    tests:
      - input: ['token ghp_', 'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5']
        keeps: token
