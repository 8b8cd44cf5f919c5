# One pack for each tool or family. A pack's rule wins only if its commands wrote all of the output.
# Later files are tried first: help comes last, because `pytest --help` is no test run.
version: 1
extends:
  - tools/shared
  - tools/c
  - tools/python
  - tools/javascript
  - tools/go
  - tools/rust
  - tools/jvm
  - tools/linters
  - tools/install
  - tools/git
  - tools/containers
  - tools/terraform
  - tools/help
