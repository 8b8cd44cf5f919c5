"""What `Engine.distill` promises, under the default policy."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.testing import Bench, Case, cases, checks

DISTIL = """
import json, sys
from stillroom import Engine
from stillroom.authoring.calls import distill
engine = Engine.load(state_dir=sys.argv[1])
tests = enumerate(json.load(sys.stdin))
print(json.dumps([distill(engine, test["input"], test, str(number), None).text for number, test in tests]))
"""


@pytest.fixture(scope="module")
def bench(default_policy):
    with Bench(default_policy) as bench:
        yield bench


@pytest.fixture(scope="module")
def outputs(default_policy):
    """Built from the policy, or any text at all."""
    anything = st.builds(
        Case,
        st.builds(str.__mul__, st.text(st.characters(), min_size=1), st.integers(1, 300)),
        tool=st.sampled_from([None, "exec", "read"]),
        exit_code=st.sampled_from([None, 0, 1]),
        budget=st.none() | st.integers(1, 300),
    )
    return cases(default_policy) | cases(default_policy, "log") | anything


@pytest.mark.parametrize(
    "promise",
    [
        [checks.within_budget],
        [checks.deterministic],
        [checks.recallable, checks.gaps_marked, checks.shape_kept],
        [checks.failure_visible],
        [checks.fails_open],
    ],
    ids=lambda promise: promise[0].__name__,
)
@given(data=st.data())
def test_promise(bench, outputs, promise, data):
    bench.check(data.draw(outputs), [checks.no_rule_fails, *promise])


def test_the_same_bytes_in_any_process(bench, default_policy, tmp_path):
    drawn = []

    @given(cases(default_policy))
    def collect(case):
        drawn.append(case)

    collect()
    views = [bench.run(case).view for case in drawn]
    assert len({view.rule for view in views if view.ref}) > 3
    for seed in ("1", "2"):
        other = subprocess.run(
            [sys.executable, "-c", DISTIL, tmp_path / seed],
            input=json.dumps([case.as_test() for case in drawn]).encode(),
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        )
        assert json.loads(other.stdout) == [view.text for view in views]
