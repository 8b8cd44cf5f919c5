# pytest and unittest.
version: 1
rules:
  - id: pytest
    description: Each distinct failure with its test's name and place, collection errors, and the totals.
    when: {command: [pytest, py.test]}
    split:
      lines: {names: {share: 0.15}}
    steps:
      - score: {weight: 0.3}
      - score: {match: &heading '^_+ [^_ ].* _+$', first: 1, after: 80, weight: 2, decay: 0.97}
      - score: {match: '^>  ', before: 6, after: 12, weight: 3, decay: 0.7}
      - score: {match: '^E  ', weight: 1}
      - score: {match: '^E   +(?:assert |[\w.]*(?:Error|Exception|Failed|Warning)\b)', before: 2, after: 8, weight: 6, decay: 0.75}
      - score: {match: '\.py:[0-9]+: ', unless: 'Warning: ', after: 1, weight: 1, decay: 0.7}
      - score: {match: '^-+ Captured ', after: 10, weight: 1.5}
      # What went wrong outside any test.
      - score: {match: '^(?:INTERNALERROR>|ERROR: |ImportError |Fatal Python error|Traceback|!{3})', after: 20, weight: 4, decay: 0.9}
      - score: {match: '^(?:FAILED|ERROR) \S', weight: 6}
      - score: {match: '^(?:XPASS |TOTAL |FAIL Required|(?:collecting \.\.\. )?collected [0-9])', weight: 4}
      - scale: {match: '(?:site-packages|/lib/python3[.0-9]*)/\S+\.py:', after: 1, by: 0.2, decay: 1}
      - scale: {match: '^=+ X?PASSES =', until: '^={3}', by: 0, decay: 1}  # what passing tests printed
      - scale: {match: '^=+ warnings summary', until: '^={3}', by: 0.2, decay: 1}
      - scale: {match: ['^(?:platform|cachedir:|rootdir:|plugins:|configfile:|-- Docs:) ', '\[ *[0-9]+%\]$'], unless: ' (?:FAILED|ERROR) ', by: 0}
      - fold: {match: '^(?P<key>FAILED|ERROR) \S', power: 0.2}
      - fold: {power: 2, most: 2}
      - follow: {match: '^E  |^\S+\.py:[0-9]+: \w+$', share: 0.8}
      - scale: {match: *heading, by: 0}
      - nest: {match: *heading, until: '^={3}'}
      - use: tool-ending
      - use: passed-tests
      - score: {match: '^_+ ERROR collecting ', first: 3, weight: 10}
      - pin: {match: '\b[0-9]+ (?:passed|failed|errors?|skipped|deselected)\b.* in [0-9.]+s', last: 1}
    tests:
      - name: a file that cannot be imported, beside a passing test with FAIL in its name
        command: python -m pytest -v
        exit_code: 1
        input: &pytest |
          tests/test_cart.py::test_FAIL_safe PASSED [ 50%]
          ____ ERROR collecting tests/test_pay.py ____
          E   ModuleNotFoundError: No module named 'pay'
          ==== 1 passed, 1 error in 0.29s ====
        repeat: 60
        keeps: [ERROR collecting, No module named, '1 passed, 1 error', exit code 1]
        drops: test_FAIL_safe
      - {command: pytest; cat notes, input: *pytest, repeat: 60, matches: false}

  - id: unittest
    description: Each failure's name, own frames and message, and the totals. Django's runner prints the same.
    when: {command: [unittest, runtests.py, manage.py test, python manage.py test, python3 manage.py test]}
    split:
      lines: {names: {share: 0.15}}
    steps:
      - score: {weight: 0.3}
      - score: {match: &case '^(?:FAIL|ERROR): ', after: 30, weight: 3, decay: 0.9}
      - score: {match: '^[\w.]*(?:Error|Exception|DoesNotExist)\b', before: 4, after: 8, weight: 6, decay: 0.75}
      - scale: {match: '^  File ".*(?:site-packages|/lib/python3[.0-9]*)/', after: 1, by: 0.2, decay: 1}
      - scale: {match: [' \.\.\. (?:skipped|expected failure)', '^ok$'], by: 0}
      - scale: {match: &warning '[0-9]: (?P<key>\w+Warning: .*)', after: 1, by: 0, decay: 1}
      - score: {match: *warning, weight: 1}
      - fold: {power: 2}
      - fold: {match: *warning, power: 1, most: 1}
      - nest: {match: *case, until: '^={70}|^Ran [0-9]'}
      - use: tool-ending
      - use: passed-tests
      - pin: {match: '^(?:Ran [0-9]+ tests? in |OK$|OK \(|FAILED \()', last: 2}
    tests:
      - command: python -m unittest -v
        exit_code: 1
        input: &unittest |
          test_FAIL_safe (cart.T.test_FAIL_safe) ... ok
          ERROR: test_pay (unittest.loader._FailedTest.test_pay)
          ImportError: Failed to import test module: test_pay
          Ran 2 tests in 0.004s
          FAILED (errors=1)
        repeat: 60
        keeps: [Failed to import, Ran 2 tests, FAILED (errors=1)]
        drops: test_FAIL_safe
      - {command: python report.py, input: *unittest, repeat: 60, matches: false}
