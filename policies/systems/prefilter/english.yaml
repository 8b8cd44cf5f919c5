version: 1
signals:
  - id: en-small-talk
    when: {starts: '(?:hi|hello|thanks)\W*\Z|explain how \w+ \w+ works'}
    weight: -3
    tests: [{input: Hello!}]
