ACME = r"""
extends: [default]
settings:
  distill: {aggressiveness: aggressive}
rules:
  - id: acme-build
    description: Keep audit lines, drop the progress ticks.
    when: {command: acme build}
    steps:
      - pin: {match: '^AUDIT '}
      - drop: {match: '^tick '}
      - score: {match: '(?i)\berror\b', weight: 5, after: 3}
    tests:
      - input: "tick 1\nAUDIT signed\ntick 2\n"
        repeat: 500
        command: acme build
        keeps: [AUDIT signed]
        drops: [tick 1]
"""


def test_a_users_rule_pins_and_drops(engine_with):
    view = engine_with(ACME).distill("tick 1\nAUDIT signed\ntick 2\n" * 500, "exec", {"command": "acme build"})
    assert view.rule == "acme-build"
    assert "AUDIT signed" in view.text
    assert "tick" not in view.text
    assert view.tokens_out <= 720
