#!/usr/bin/env bash
# Prints a real, failing CI log: a verbose run of part of CPython's own test suite, with one bug planted in textwrap.
#   examples/make_sample.sh | gzip -9n > examples/ci.log.gz
set -uo pipefail
python=$(python3 -c 'import sys; print(sys.executable)')
prefix=$("$python" -c 'import sys; print(sys.base_prefix)')
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work" || exit
sed 's/text = text.expandtabs(self.tabsize)/text = text.expandtabs()/' \
  "$("$python" -c 'import textwrap; print(textwrap.__file__)')" > textwrap.py
suites=(argparse csv json configparser textwrap collections functools string fractions enum statistics pathlib)
for suite in "${suites[@]}"; do
  echo "\$ python -m unittest -v test.test_$suite"
  "$python" -m unittest -v "test.test_$suite" 2>&1
  echo "The command \"python -m unittest -v test.test_$suite\" exited with $?."
done | sed "s|$prefix|/opt/python|g; s|$work|/build|g"
