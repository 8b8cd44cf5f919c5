version: 1
classifiers:
  - id: install
    multiplier: 0.8
    when: {command: [pip install, npm install]}
  - id: help
    multiplier: 0.6
    when: {starts: '(?i)\s*usage:'}
