version: 1
classifiers:
  - id: file
    category: file
    when:
      any: [{family: read}, {any_command: [cat, sed -n, head, tail, nl, bat]}]
