# The notes that stand for old messages.
version: 1
settings:
  capsule:
    min_messages: 20
    keep_recent_messages: 10
    max_tokens: 700
    token_ratio: 0.08
    min_compress_tokens: 900
phrases:
  capsule_header: '[stillroom: notes on messages #1-{messages}; to search or quote them: recall {ref}]'
