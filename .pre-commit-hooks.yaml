- id: stillroom-validate
  name: Validate Stillroom policies
  description: Checks and lints policy files. Set `files` to where yours are.
  entry: stillroom policy validate
  language: python
  files: &policies '(^|[/.])(policy|stillroom)\.ya?ml$'
  require_serial: true
- id: stillroom-test
  name: Test Stillroom policies
  description: Runs the tests inside policy files. Set `files` to where yours are.
  entry: stillroom policy test
  language: python
  files: *policies
  require_serial: true
