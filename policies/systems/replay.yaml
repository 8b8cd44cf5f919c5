# What `stillroom replay` counts as a fact, and as the text that an edit quotes.
version: 1
settings:
  replay:
    max_mb: 512
    listed_outputs: 10
    # A link, or a word that has a letter and also a digit, dot, underscore or inner capital. A path counts by its
    # parts, since a listing may be grouped by folder.
    fact: >-
      (?ax) https?://[^\s"'<>\\)\]]+
      | (?<![\w.-]) [.-]*+ \K (?=[\w.-]*?[A-Za-z]) (?=[\w.-]*?(?:[_0-9]|\.\w|[a-z][A-Z])) \w[\w.-]{4,}\w
    edits:
      args: [old_string, old_str, oldText, old_text, oldString]
      patch: '^(?:\*\*\* Update File: |@@ -[0-9])'
      patch_line: '^(?!--- )[ -](.+)'
      min_chars: 12
