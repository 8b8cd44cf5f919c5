"""Distils a real failing CI log (see make_sample.sh), then recalls a part of what was left out."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

from stillroom import Engine

log = gzip.decompress(Path(__file__).with_name("ci.log.gz").read_bytes()).decode()
with TemporaryDirectory() as state:
    engine = Engine.load(state_dir=state)
    view = engine.distill(log, tool="exec", args={"command": "./ci.sh"}, exit_code=1, budget=1200)
    print(view.text, end="\n\n")
    print(engine.recall(view.ref, grep="^Ran [0-9]+ tests"), end="\n\n")
    print(f"{view.tokens_in:,} tokens before, {view.tokens_out:,} after (rule: {view.rule})")
    engine.close()
