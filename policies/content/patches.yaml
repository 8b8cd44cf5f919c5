version: 1
classifiers:
  - id: patch
    category: patch
    when:
      any:
        - command: [git diff, git show, git log -p, git format-patch, gh pr diff, diff -u]
        - starts: 'diff --git '
