version: 1
classifiers:
  - id: search
    multiplier: 4
    when: {family: search}
  - id: api
    multiplier: 4
    when: {starts: '\s*[\[{]', json: '@'}
