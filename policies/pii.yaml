# The default policy, with e-mail addresses and phone numbers redacted as well. Switch it on with `extends: [pii]`.
version: 1
extends: [default]
redactions:
  - id: email
    keywords: '@'
    match: |-
      (?x) (?<=^|[^A-Za-z0-9._%+\\-]|\\[nrt]|\\u00[0-9a-f]{2}) (?<!://(?:[^\s/]{0,100}:)?)
      [A-Za-z0-9._%+-]{1,64}+ @ (?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+ (?![\w(-]|:\w)
    allow: '^git@|@[0-9]x\.|^[+-]@|\.(?:service|socket|timer)$'
    tests:
      - {input: 'Write to sales@example.com.', keeps: Write to, drops: sales}
      - {input: 'git@example.com:shop.git logo@2x.png left-pad@1.3.0', matches: false}
  - id: phone
    description: An international number with its plus sign, or a North American one with its separators.
    keywords: [+0, 000-0000, '000.000.0000', ') 000 0000']
    match: |-
      (?x) (?<![\w.+/-](?<!\\[nrt])|\\)
      (?: (?<!^(?=\+[0-9]+\r?$)) \+[1-9](?:[ -]?\(?[0-9]\)?){8,14} | \+1\.[0-9]{3}\.[0-9]{3}\.[0-9]{4}
        | (?:1-)?(?:\([2-9][0-9]{2}\)[ ]?[0-9]{3}[ -]|[2-9][0-9]{2}-[0-9]{3}-|[2-9][0-9]{2}\.[0-9]{3}\.)[0-9]{4} )
      (?!\w|[.:-][0-9])
    allow: '^\+[0-9]{4}-[0-9]{2}-[0-9]{2}'
    tests:
      - {input: 'Call +44 20 7946 0958 or (202) 555-0143.', drops: ['7946', '0143']}
      - {input: '2024-05-01 12:00:00 +0200 @@ -1,4 +1,5 @@ 192.168.100.1000', matches: false}
