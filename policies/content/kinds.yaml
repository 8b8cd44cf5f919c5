# What a result is, and how much room it deserves. The first classifier that matches wins.
version: 1
classifiers:
  - id: url-rich
    multiplier: 2.5
    when: {lines: {match: 'https?://', share: 0.5}}
  - id: errors
    multiplier: 1.2
    when: {failed: true}
  - id: generic
