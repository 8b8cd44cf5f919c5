"""Made-up tool output for tests."""

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
ERROR = "TypeError: cannot read 'total' of undefined"


def build_log(lines=3000, tag="module"):
    """Routine lines with one error and its stack in the middle, and a verdict at the end."""
    routine = [f"ok {number} - {tag} {number * 7919 % 10007} renders" for number in range(1, lines + 1)]
    failure = ["not ok - sums a basket", ERROR, "    at sum (src/basket.js:41:9)", "    at run (src/runner.js:8:3)"]
    return "\n".join([*routine[: lines // 2], *failure, *routine[lines // 2 :], f"{lines} passed, 1 failed", ""])
