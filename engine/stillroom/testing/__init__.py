"""Property tests for policies, as `stillroom policy fuzz` runs them and for your own pytest suite.

@given(case=cases(policy, "my-rule"))
def test_my_rule(case):
    bench.check(case)
"""

from stillroom.testing.backtracking import Attack, attack_on
from stillroom.testing.bench import Bench
from stillroom.testing.case import Case
from stillroom.testing.checks import CHECKS, Broken
from stillroom.testing.run import Run
from stillroom.testing.strategies import cases, matching

__all__ = ["CHECKS", "Attack", "Bench", "Broken", "Case", "Run", "attack_on", "cases", "matching"]
