# Secrets that never reach the model or the store.
# Every result is searched, so each entry spells out its `keywords`, in which any digit stands for all digits.
# A secret never takes in half of an escape or an unescaped double quote, so that JSON still parses.
version: 1
settings:
  redact:
    enabled: true
    allow: []
redactions:
  - id: private-key
    description: The lines after a key's first line or before its last, so a key that is cut off is found too.
    keywords: [private key-----, private key block-----]
    multiline: true
    match: |-
      (?x)
      (?(DEFINE)
        (?P<char> \\u00[0-9A-Fa-f]{2} | \\/ | (?<!\\)[A-Za-z0-9+/=] )
        (?P<line> (?=[A-Za-z0-9+/=\\]{40}) (?&char)++ )
        (?P<break> (?:\s|\\+[nr]){1,40} )
        # Line numbers, comment signs or quotes between two lines of the key.
        (?P<margin> [^\n-]{0,12}? (?:\n (?:(?!-----)[^\n]){0,120}?)?? ) )
      -----BEGIN[ A-Z0-9]{0,20}[ ]PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
      (?: (?&margin) (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\"]{0,100}+ (?&break)? ){0,4}
      (?: (?&margin) (?P<secret> (?&line) (?:(?&break)(?&line))*+
                                 (?:(?&break)(?&char)++(?=\.\.\.|…|(?:\\+[nr]|\r)*+(?:$|["']|[ ]*-----)))? )
        | (?&break) (?P<secret>(?&char){16,}+) )++
      | -----END[ A-Z0-9]{0,20}[ ]PRIVATE[ ]KEY
        # Read backwards, where the named parts above do not work: full lines, then one or two short ones.
        (?<= (?: (?P<secret>(?:\\u00[0-9A-Fa-f]{2}|\\/|(?<!\\)[A-Za-z0-9+/=])++) (?<=[A-Za-z0-9+/=\\]{40})
                 (?:[^\n-]{0,12}?\n[^\n]{0,120}?|(?:\s|\\+[nr]){1,40}) )++
             (?: (?<![A-Za-z0-9+/=](?<!\\[nr])) (?P<secret>(?:\\u00[0-9A-Fa-f]{2}|\\/|(?<!\\)[A-Za-z0-9+/=]){4,39}+)
                 (?:[^\n-]{0,12}?\n[^\n]{0,120}?|(?:\s|\\+[nr]){1,40}) ){0,2}
             -----END[ A-Z0-9]+ )
    allow:
      - &filler '(?i)x{8}|your[-_]|[-_]here$|^[\w-]{0,14}0{16}'
      - '^(?:[0-9e+]+|null|true|false)$'
    tests:
      - input: ['-----BEGIN RSA PRIV', "ATE KEY-----\nMIIEowIBAAKCAQEA7bq1Zk3Vw9Lr5Tn2Yc8Hd4Jf6Gs0Pm1Qx3Ua5\nnext: step"]
        keeps: 'next: step'
        drops: MIIE
      - {input: ['if line == "-----BEGIN PRIV', 'ATE KEY-----": parse_the_key(line)'], matches: false}
  - id: encoded-private-key
    description: A whole PEM key in base64, as Kubernetes keeps it, or an age identity.
    keywords: [LS0tLS1CRUdJTi, AGE-SECRET-KEY-1]
    match: 'LS0tLS1CRUdJTi[A-Za-z0-9]{0,16}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)[A-Za-z0-9+/=]{40,}|AGE-SECRET-KEY-1[A-Z0-9]{58}'
    tests:
      - input: ['client-key-data: LS0tLS1CRUdJTiBSU0Eg', 'UFJJVkFURSBLRVktLS0tLQpNSUlFb3dJQkFBS0NBUUVBN2JxMVprM1Z3OUxy']
      - {input: 'ca: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUVvd0lCQUFLQ0FRRUE3YnExWmszVnc5THI1', matches: false}

  # Tokens that their own prefix gives away.
  - id: github-token
    keywords: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
    match: 'gh[pousr]_[A-Za-z0-9]{30,}|github_pat_[A-Za-z0-9]{20,}_[A-Za-z0-9]{30,}'
    allow: *filler
    tests:
      - {input: ['token ghp_', 'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5'], keeps: token}
      - {input: ['ghp_', 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'], matches: false}
  - id: gitlab-token
    keywords: [glpat-, gldt-, glrt-, glptt-, glcbt-]
    match: 'gl(?:pat|dt|rt|ptt|cbt)-[A-Za-z0-9_-]{20,}(?:\.[a-z0-9]{2}\.[a-z0-9]{9})?'
    allow: *filler
    tests:
      - input: ['glpat-', 'aB3dE5gH7jK9mN1pQ3sT']
      - {input: 'starts with glpat-', matches: false}
  - id: model-api-key
    description: Anthropic, OpenAI, OpenRouter, DeepSeek, Groq, xAI, Perplexity, Hugging Face, Replicate and Tavily.
    keywords: [sk-, gsk_, xai-, pplx-, hf_, r8_, tvly-]
    anchored: true
    match: |-
      (?x) (?<=^|[^A-Za-z0-9\\]|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]*m)
      (?: sk-(?:ant|proj|svcacct|admin|or)-[A-Za-z0-9_-]{20,} | sk-[A-Za-z0-9]{20,}(?:[_-][A-Za-z0-9]+)*
        | (?:gsk_|xai-|pplx-|hf_|r8_|tvly-(?:dev-|prod-)?)[A-Za-z0-9]{30,} )
    allow: [*filler, '^[a-z_-]+$']
    tests:
      - input: ['sk-ant-', 'api03-aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5']
      - {input: 'task-0123456789abcdef0123456789abcdef sk-learn-is-a-library-for-models', matches: false}
  - id: aws-key
    keywords: [AKIA, ASIA, ABIA, ACCA]
    anchored: true
    match: '(?<![A-Z0-9+])(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9+])'
    allow: *filler
    tests:
      - input: ['AKIA', 'Q3ZT5VW7YB2DE4GH']
      - {input: ASIA_PACIFIC_SOUTH_EAST_1, matches: false}
  - id: google-key
    keywords: [AIza, ya29., GOCSPX-]
    match: '(?<![A-Z0-9+])AIza[A-Za-z0-9_-]{35}(?![A-Za-z0-9+])|ya29\.[A-Za-z0-9_.-]{30,}|GOCSPX-[A-Za-z0-9_-]{24,}'
    allow: *filler
    tests:
      - input: ['?key=AIza', 'SyB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3f']
      - {input: AIza..., matches: false}
  - id: chat-token
    description: Slack's tokens, the secret part of Slack's and Discord's webhooks, and Telegram's bot tokens.
    keywords: [xox, xapp-0, hooks.slack.com/, /api/webhooks/, '00000000:AA']
    match: |-
      (?x) (?P<secret> (?:xox[abeoprs]|xapp)-[0-9][A-Za-z0-9-]{16,} | :AA(?<=[0-9]{8}:AA)[A-Za-z0-9_-]{33}(?![\w-]) )
      | (?:hooks\.slack\.com/(?:services|workflows|triggers)/[A-Z0-9/]+|discord(?:app)?\.com/api/webhooks/[0-9]+)/
        (?P<secret>[A-Za-z0-9_-]{20,})
    allow: *filler
    tests:
      - input: ['xoxb-', '2048163264-1281632640-aB3dE5gH7jK9mN1pQ3sT5vW7']
      - {input: xoxb-your-bot-token, matches: false}
  - id: stripe-key
    keywords: [k_live_, k_test_, whsec_]
    match: '(?<=^|[^A-Za-z\\]|\\[nrt])(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{16,}'
    allow: *filler
    tests:
      - input: ['sk_live_', 'aB3dE5gH7jK9mN1pQ3sT5vW7']
      - {name: a publishable key, input: ['pk_live_', 'aB3dE5gH7jK9mN1pQ3sT5vW7'], matches: false}
  - id: registry-token
    description: npm, PyPI, RubyGems and Docker.
    keywords: [npm_, pypi-AgE, rubygems_, dckr_pat_]
    match: '(?<!\\)(?:npm_[A-Za-z0-9]{36,}|pypi-AgE[A-Za-z0-9_-]{40,}|rubygems_[0-9a-f]{48}|dckr_pat_[A-Za-z0-9_-]{24,})'
    allow: *filler
    tests:
      - input: ['npm_', 'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5']
      - {input: npm_package_devDependencies_typescript_eslint_parser, matches: false}
  - id: service-token
    description: SendGrid, DigitalOcean, Shopify, Vault, Terraform, Linear, Notion, Sentry, Grafana, Supabase, Atlassian.
    keywords: [SG., _v1_, shpat_, shpss_, shpca_, hvs., .atlasv1., lin_api_, ntn_0, sntry, glsa_, sbp_, sb_secret_, ATATT3]
    match: |-
      (?x) SG\.[A-Za-z0-9_-]{20,24}\.[A-Za-z0-9_-]{39,} | do[opr]_v1_[0-9a-f]{64} | shp(?:at|ss|ca)_[0-9a-fA-F]{32}
      | (?:hvs\.|\.atlasv1\.|sb_secret_)[A-Za-z0-9_-]{24,} | (?<!\\)(?:lin_api_|ntn_[0-9]|sbp_|glsa_)[A-Za-z0-9]{32}\w*
      | (?:sntry[su]_|ATATT3)[A-Za-z0-9_=+/-]{50,}
    allow: *filler
    tests:
      - input: ['SG.', 'aB3dE5gH7jK9mN1pQ3sT5v', '.W7yZ9bC1dE3fG5aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC']
      - {input: MSG.format_the_long_message.with_arguments, matches: false}
  - id: jwt
    keywords: .eyJ
    match: '(?<![A-Za-z0-9_-]{2}(?<!\\[nrt]|%[0-9A-F]{2}))eyJ[A-Za-z0-9_-]{8,}+\.eyJ[A-Za-z0-9_-]{8,}+(?:\.[A-Za-z0-9_-]+)?'
    tests:
      - input: ['eyJhbGciOiJIUzI1NiJ9', '.eyJzdWIiOiI0MiJ9', '.aB3dE5gH7jK9mN1pQ3sT5vW7yZ9']
      - {input: 'cursor=eyJwYWdlIjoyLCJzaXplIjo1MH0', matches: false}

  # Values that their place gives away.
  - id: auth-header
    keywords: ['bearer ', authorization]
    anchored: true
    match: |-
      (?xi) (?: bearer[ ]+ (?=[\w.~+/|-]{16})
              | authorization[\\"'\]]{0,4}[ ]*(?:=>|[:=,])[ \\"'\[]{0,6} (?:(?:bearer|basic|token|bot|(?:api-?)?key|ssws|oauth|splunk|negotiate)[ ]+|(?=[\w+/-]{24})) )
      (?<!\\) (?P<secret>(?:[0-9]+\|)?[A-Za-z0-9_.~+/-]{7,}[A-Za-z0-9_~+/-]=*+) (?![\w(\[])
    allow:
      - &placeholder |-
        (?x) ^(?: [$%@]{1,2} (?:[A-Z_][A-Z_]+[0-9]*(?:_[A-Z0-9]+)* | [a-z_]+(?:[A-Z][a-z]{2,})*[0-9]? | (?:[A-Z][a-z]{2,})+) %?
                | \$env:\w+ | \$?[-\w./:]{0,40}(?:(?:[$\#%]\{[\w.:?/\[\]-]+\} | [$%]\([\w./-]+\)s? | \{[\w.\[\]'():]*\} | %[sv])[a-z_./:@-]*+)++
                | <[A-Za-z |/_.-]*[0-9|]*> | (?:\\x[0-9a-f]{2}){1,3} | \[[A-Za-z _.-]*\] | \([a-z ]+\) | __\w+__ | (.)\1* | (?:~|\.\.?)?(?:/[a-z_.][\w.-]*){2,}/?
                | (?i: (?:my|the|some|new|old|test|mock)?[-_]?(?:pass(?:word|wd)?|pwd|secret|token|(?:api)?[-_]?key) | your[a-z]+
                     | true|false|null|none|undefined|string|bytes|boolean|number|object|required|optional|secure|test|value
                     | enabled|disabled|something|anything|whatever|unknown|missing|invalid|incorrect|expired|default|include|omit
                     | same-origin|inherit|read|write|text|changed|unchanged|encrypted|protected|filtered|sensitive ) )$
        | ^(?: \$\{\{ | \$\{[A-Za-z_][\w.]*(?:$|[ (]|:\?) | \$\((?:[a-z][a-z0-9_-]+(?:$|[ ])|<) | \{\{(?:$|[- .]|[\w.]+[ |}]) | <%= | ENC[\[(] | <(?:[A-Z]?[a-z]{3,}|[A-Z_]{4,})$
             | (?:https?|op|vault|file):// | <[a-z]{3,}[|>] | &(?:lt|\#x3C); | arn: | npm: | workspace: | (?i:change[-_]?(?:me|it|this))
             | (?:data:)?(?:image|font)/[\w+.-]+;base64, )
        | [$\#]\{[A-Za-z_][\w.]{2,}(?:[}(]|$) | \{\{[ ][\w.] | (?:\\+u(?!00)[0-9A-Fa-f]{4}){2} | ^\\+u\w{4}$ | \.\.\. | … | ••
        # Far into a long token, these come by chance.
        | (?: \*{3} | (?i:xxxx) ) (?<=^.{3,80})
        | (?i: [-_]here$ | (?<![a-z0-9])(?:your|example|dummy|fake|sample|placeholder|redacted|masked|hidden|todo|insert|replace)(?![a-z0-9]) )
      # Words, which `code` leaves out since people take them for passwords.
      - &words '^[A-Za-z][a-z]{0,15}(?:-[a-z]{1,15})*[0-9]{0,4}$'
      # Names and expressions: every run of letters and digits is short, or made of parts that can be pronounced.
      - &code |-
        (?x) ^(?![a-z-]{8,}$|[a-z]{6,}[0-9]!?$) (?![A-Za-z][a-z]{3,}(?:[-_]?[A-Z][a-z]+)*(?:[@\#!][0-9]|_?[0-9]{2})[0-9]*(?<![a-z](?:16|32|64|128|256|512|509|25519))[!@\#$%*?.]*$)
        [-~!&*(\[{/]{0,3}+ (?=[$@\#]?[A-Za-z_])
        (?: (?: (?<![A-Za-z0-9])[$@\#]?
                (?: [A-Za-z][a-z0-9]?[a-z]? | [a-z]{1,3}(?:32|64|256|509|25519) | [0-9]{1,15} | [A-Z]{2,3}[0-9]{0,3} | (?![A-Z]*[^AEIOUY\W\d_]{5})[A-Z]{4,14}[0-9]{0,3}
                  | (?=[A-Za-z0-9]*?(?:[A-Za-z](?:[aeiouy][a-z]{2}|[a-z][aeiouy][a-z]|[a-z]{2}[aeiouy])|[a-z]{3}(?![A-Za-z0-9])|[A-Z][a-z]{2}(?![A-Za-z0-9])))
                    (?!(?:[A-Za-z]*+[0-9]++){3}|[A-Za-z0-9]*?(?:[b-df-hj-np-tv-xz]{5}(?<!ssphr|https|ghts.|ngths|pbkdf|..str)|q[^ul\W_]|[jvwz][bcfgjkmpqvx]|[a-z]0[a-z]|[A-Z][0134][a-z]))
                    (?: (?:[A-Z]|(?<![A-Za-z]))[a-z]{2,}+ | (?:Id|To|Of|In|By|Is|Db|Pw|On|At|As|Or|No|My|Up|If|Ed)(?![a-z])
                      | (?<![A-Za-z0-9])[a-z](?=[A-Z][a-z]{2}|[0-9]) | [A-Z]{1,5}(?=[A-Z][a-z]{2}|[0-9]|s?(?![A-Za-z]))s?
                      | (?<=[A-Za-z])(?:[0-9]{1,5}+(?![A-Za-z])|25519|50[09]|512|384|256|128|64|32|20(?=[A-Z][a-z]{3})|1[0-28]|16|[1-58]) )++ )
                (?![A-Za-z0-9]) )
          | [-_.,;:()\[\]{}<>|&*!?=+/] )++ (?:$|["'`\\])
    tests:
      - {input: ['Authorization: Bearer ', 'aB3dE5gH7jK9mN1pQ3sT'], keeps: 'Authorization: Bearer '}
      - input: ['"Authorization": "Basic ', 'YWRtaW46aHVudGVyMg=="']
      - {input: 'Authorization: Bearer ${API_KEY} or Bearer YOUR_ACCESS_TOKEN', matches: false}
  - id: url-password
    description: The password or token before the `@` of a URL, or of a DSN as Go's MySQL driver writes it.
    keywords: '@'
    anchored: true
    match: |-
      (?x) @ (?: (?=[\w\[$\{]) (?<=/[^\s/"]{1,300}+|[\w.~%+/=-]{140}@)
                 (?<= :(?:\\?/){2} (?: (?P<secret>[A-Za-z0-9]{32,}+)(?::x-oauth-basic|:)? @
                                    | [^\s:/"'\\]{0,100}+ : (?![0-9]+/)
                                      (?P<secret>[\w.~%+/=-]{140,}+(?<!/)|[^\s/"'\\]{3,200}|[\w+=-]{1,60}/[\w+/=-]{1,140}(?<!/)) @ ) )
               | (?=(?:tcp|unix)\() (?<= (?<![^\s="'/])[\w.-]{1,60}:(?!//)(?P<secret>[^\s"'\\]{3,200}|[^\s"'\\@]{200,})@ ) )
    allow: [*placeholder, '^(?:[A-Z]+_[A-Z_]+|x-oauth-basic)$|^[0-9]+[,?]']
    tests:
      - {input: ['postgres://app:', 'tr0ub4dor', '@db:5432/shop'], keeps: ['postgres://app:', '@db:5432/shop']}
      - {input: ['postgres://app:', 'Xk9m/P2qL7vz', '@db/shop'], drops: P2qL7vz}
      - {input: 'postgres://app:${DB_PASSWORD}@db ssh://git@host:22/a http://host:80/@scope', matches: false}
  - id: url-signature
    description: What makes a signed link work.
    keywords: [sig=, signature=]
    match: '(?i)(?<=[?&;]|\\u0026)(?:sig|(?:x-amz-|x-goog-)?signature)=(?P<secret>[A-Za-z0-9%+/]{26,}+=*)(?![\w-])'
    allow: *filler
    tests:
      - {input: ['/blob?sp=r&sig=', 'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9%3D&se=1'], keeps: '&se=1'}
      - {input: '/doc?signature=required', matches: false}
  - id: command-password
    description: The password options of curl, mysql, redis-cli, sshpass, zip and docker login, and what is piped to a login.
    keywords: ['curl ', mysql, mariadb, sshpass, ' login ', redis-cli, chpasswd, 'zip ']
    match: |-
      (?x) (?: [ ](?:-u|--user)(?<=curl[ ].{0,300})[ =]?\\?["']?[\w.@-]+:
             | [ ]-p(?<=(?:mysql|mysqldump|mysqladmin|mariadb)(?:[ ][^|;&\n]{0,200})?[ ]-p)(?!ass|ort|rot|lug)\\?["']?
             | [ ]-a[ ](?<=redis-cli(?:[ ][^|;&\n]{0,200})?[ ]-a[ ])\\?["']?
             | [ ]-p(?<=sshpass[ ]-p|(?:docker|podman|registry)[ ]login(?:[ ][^|;&\n]{0,200})?[ ]-p)[ ]?\\?["']?
             | [ ]-P[ ](?<=\b(?:un)?zip(?:[ ][^|;&\n]{0,200})?[ ]-P[ ])\\?["']?
             | echo[ ](?:-n[ ])?\\?["']?(?![,:\]}])(?:\w+:)?+(?=[^\s"]+"?[ ]\|[^|;&\n]{0,200}(?:--password-stdin|--with-token|chpasswd)) )
      (?P<secret>[^\s"'\\`;|]{6,}+)
    allow: [*placeholder, '^[0-9]+:[0-9]+$']
    tests:
      - {input: ['curl -s -u admin:', 'tr0ub4dor', ' localhost'], keeps: localhost}
      - {input: ['redis-cli -h db -a ', 'tr0ub4dor', ' ping'], keeps: ping, drops: tr0ub4dor}
      - {input: ['zip -r -P ', 'tr0ub4dor', ' site.zip site'], keeps: site.zip, drops: tr0ub4dor}
      - {input: 'mysql -u root -p shop; docker login -p $TOKEN', matches: false}
      - {input: 'unzip a.zip && wget -P downloads example.org; gzip a; cp -P target1 b', matches: false}
  - id: sql-password
    keywords: ["password '", identified by, identified with]
    anchored: true
    match: |-
      (?x) (?: PASSWORD | password(?<=(?i:with|encrypted|login|user[ ]\w+|role[ ]\w+)[ ]password)
           | (?i:identified(?<=(?:user|grant)[ ].{1,200})(?:[ ]with[ ]\w+)?[ ]by) | IDENTIFIED[ ]BY )
      [ ]'(?P<secret>(?![\s,)+])[^'"\\\n]{4,}+)(?:'|\Z(?<=\S{200}))
    allow: *placeholder
    tests:
      - {input: ["CREATE USER app IDENTIFIED BY '", "swordfish';"], drops: swordfish}
      - {input: "ALTER ROLE app PASSWORD '%s'", matches: false}

  # Values that their name gives away. The name's words are joined by `_`, and keep their case.
  - id: defined-secret
    description: A name and its value as two arguments, as in PHP's define or Python's setdefault.
    keywords: [passw, secret]
    name: '^[A-Z0-9_]*(?:PASSWORD|SECRET(?:_KEY)?)$'
    forms: [argument]
    allow:
      - *placeholder
      # Words that speak of a secret, and the names of constants.
      - &about |-
        (?x) ^_*[A-Z][A-Z0-9]{0,11}(?:_[A-Z0-9]{1,14})+$ | ^(?=[A-Za-z_.:/$@-]++[0-9]?$) (?: [A-Z]+(?:_[A-Z]+)+$ | [a-z]+token$
        | (?:.*[_.:/$@-])? (?i:pass(?:word|wd|phrase)?|pwd?|secret|token|key|cred(?:ential)?|cert|tls|auth)s?(?![a-z])
        | .*[a-zA-Z](?:Pass(?:word|phrase)?|Secret|Token|Key|Credential)s?(?![a-z]) )
      - '^.{0,5}$'
    tests:
      - {input: ["define('DB_PASSWORD', '", "swordfish');"], drops: swordfish}
      - {input: "names = ('DB_PASSWORD', 'DB_HOSTNAME')", matches: false}
  - id: password
    description: A value under the name of a password, a secret or an API key, which may be as weak as a word.
    keywords: [passw, passphrase, passcode, _pass, .pass, -pass, dbpass, sshpass, requirepass, psk, pass=, 'pass =', 'pass:', 'pass"', pwd,
               _pw, pw=, secret, api_key, api-key, apikey, api key]
    name: |-
      (?x) (?: (?i: pass_?(?:word|wd|phrase|code) | (?<=[_.]|db|ssh|admin|root|user|mail|smtp)(?:pass|pwd?) | requirepass | (?<![a-z])psk | ^(?-i:[Pp]wd)
                 | secret(?:_?key)? | api_?key )
               (?<!(?i: (?:^|[_.]) (?:forgot|forgotten|show|hide|reset|change|enter|invalid|wrong|incorrect|has|is|use|no|ask|need|needs|requires?
                                     |missing|toggle|get|check|validate|hashed|existing|pull|tls)_[a-z_]+
                        | (?:^|[_.]) (?:first|second|next|last|one|single|multi|render|compiler?|shadow|forward|backward|low|high|band|proxy
                                       |fastcgi|uwsgi|grpc|tests?|checks?|should|must|all|will|to|of|num|n|boarding|each|per|the|a|this)[_.]pass
                        | (?:^|/)etc/passwd | old_pwd | init_pwd ))
             | ^pass )
      (?i: _?[0-9]{1,2} | _(?:prod|production|dev|development|staging|stage|test|qa|uat|local|live|old|new|value|string|plain|base|confirmation) )?$
    forms: [string, variable, field, expression, argument, neighbour, nearby]
    allow:
      - *placeholder
      # What is too short, versions and times, and hashes of passwords.
      - '^.{0,3}$|^[0-9]{1,4}00$|^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:$|[T ])|^[~^>=<v]*[0-9]+\.[0-9]+(?:[.s]|$)|^\$(?:2[aby]|argon2\w*|[156y])\$|^(?:pbkdf2|md5|sha1|bcrypt)\w*\$'
    allow_in:
      string:
        - *about
        # Labels, messages, options and patterns.
        - &label |-
          (?x) (?i: (?:^|[ ])(?:password|secret|token|key|enter|the|is|must|not|de|of|to|for|or)[:.?]?(?:[ ]|$) )
          | ^(?!(?:\p{Lu}\p{L}+[ ]){3})\p{Lu}[\p{L}'’,-]*(?:[ ][\p{L}\d'’,()/-]+)+[ ]?[.:?!]?[ ]?$ | ^(?=.*[^ -~])[\p{L}\p{M}\p{P} ]+$
          | ^(?i:passwor[td]|kennwort|wachtwoord|senha|parola|heslo|salasana|adgangskode|passord|lozinka|geslo|clave|contrasenya)[ :*]*$
          | ^--?[a-z]+(?:-[a-z]+)*$ | ^\^.*\$$ | \\[dsw][*+] | \[(?:a-z|A-Z|0-9) | ^[a-z]+(?:\|[a-z_:0-9]+)+$ | ^[\W_]{0,7}$ | ^\#[0-9a-fA-F]{6}$
      variable: &computed
        - '^0x[0-9a-fA-F]{1,8}$|^[A-Za-z_][a-z_.]{2,}(?:\(.*\)|\[["''A-Za-z_]*\]|[(\[](?:["''].*|\w*))$|^[a-z_]{2,}(?:\.[A-Za-z_]{2,})+$|^[0-9]{0,5}$'
        - '^[A-Z]+(?:_[A-Z]+)+$|^[a-z]+(?:_[a-z]+)*_(?:password|secret|key|token)$'
      field:
        - *about
        # What starts like a call, a member, a literal or a regex, whatever follows.
        - &expression |-
          (?x) ^(?: [!(\[{&*]* (?: [a-z_]{3,}(?:[0-9]{1,3}_[a-z_]{3,})?(?:[A-Z][a-z]+)* | (?:_?[A-Z][a-z]{3,})+ )
                      (?: [(\[] | \??\.(?:[A-Za-z_][a-z_]{3}|[a-z]{2,}\() )
                  | \$[a-z]\w+->[a-z_]{2} | \w*::[A-Z]\w+:: | [a-z]+[0-9]*\.[A-Z][a-z]{2}\w*\(
                  | (?:\w+\.)*(?:is|get|has|new)[A-Z]\w*(?:\(|[);]*$) | (?:\w{3,}\.)+[a-z]{2}\w+\( | qq?[{(]\(
                  | [!(\[{]{2,}[a-z]{4} | (?:\[?:|\[\])[a-z]{4} | (?:[A-Z][a-z]{2,})+<[A-Z][a-z]
                  | (?:[\w$.]*[(\[{]+|[a-z]{1,2}|!)\\*["'`] | [a-z]{1,2}(?:\.\w+)*[,;)}|&]+[a-z]{1,2}[.=(].*[=(]
                  | / (?: [\^\[(\\].*/ | .*/[gimsuy]*(?:$|\.[a-z]+\() )
                  | (?: .{0,5} | [^ -~]+ | 0x[0-9a-fA-F]{1,8}U?L* | [0-9]+[:-][a-z]+ )$ | [0-9]+[:-][0-9]+: | [0-9]{1,3}[;,] )
        - *code
      expression: [*about, *expression, '^[a-z-]+$', *code]
      argument: &not_random
        - *about
        - *label
        - *words
        - *code
        - *expression
        # What has a word in it: a long one, or a short one between signs. A token's prefix and `Word2024!` do not count.
        - &worded |-
          (?x) ^(?![0-9a-f-]+$|[a-z]{2,10}(?:[-_][a-z]{2,6})?[-_.][A-Za-z0-9]{20,}$|[A-Za-z]+[0-9]+[!@\#$%*?]+$)
          (?!(?:.*?(?:[0-9][g-z]|[a-z][A-Z](?![a-z]{2}))){3}) .*?
          (?: (?:[A-Z]|(?<![A-Za-z0-9])[a-z]) (?![a-z]*(?:[b-df-hj-np-tv-xz]{4}|[jqz])) (?=[a-z]?[a-z]?[aeiou][a-z]*[aeiouy]|[a-z]{7}) [a-z]{5,} | ^[a-z]{4,}[A-Z][a-z]{4}
            | (?<![^-_./:\#])(?<![+=].*|[/_-][A-Za-z0-9]{0,5}[0-9][A-Za-z]+[0-9].*)[A-Z]?(?=[a-z]{0,2}[aeiou])[a-z]{4,}(?![^-_./:=]) )
        # What a table or a sentence holds besides: ids, times, sizes, names and addresses.
        - &listed '\s|^<[a-z]+>|^\(?\w+_\w+[(,+]|^\w+\($|^_*[A-Za-z0-9]{1,12}(?:_[A-Za-z0-9]{1,12}){3,}$|^.{0,7}$|^[0-9a-f]{7,12}$|^[A-Z_]+$|@[a-z-]+\.[a-z]+$|^[0-9][-0-9:.,TZ+/]*[A-Za-z%]{0,3}$|^[a-z][a-z0-9]*(?:[-./][a-z0-9]{1,10}){2,}$|^[a-z]+-[a-z0-9]{5}$|["''`]'
      neighbour: *not_random
      nearby: &not_generated
        # What is generated mixes letters and digits, or both cases. With other signs, it must have both cases.
        - |-
          (?x) ^(?!.*?(?:[0-9][A-Za-z].*[0-9]|[a-z][A-Z].*[a-z][A-Z]|[0-9][a-z]*[A-Z]|[a-z][A-Z].*[0-9]|[0-9][!@\#$%&*]|[!@\#$%&*][A-Za-z]*[0-9]))
          | ^(?![\w+/=.~-]*$)(?:[^a-z]*|[^A-Z]*)$ | [()\[\]{}<>].*[a-z]{5} | [a-z]{5}.*[()\[\]{}<>] | [)\]]\.[a-z]{2} | a-z | [0-9a-f]\.\.[0-9a-f] | \^\[\[ | \#[a-z]{3,}=
          | ^(?:[A-Z][a-z]{1,12}){2,5}$ | ^(?=[A-Za-z\[]+$).*[A-Z](?=[a-z]{0,2}[aeiou])[a-z]{3} | ^%[0-9A-F]{2} | :// | \.[a-z]{1,4}(?::[0-9]+)*$
          | ^[0-9a-f]{7,19}$ | ^[0-9A-F]{7,19}$ | ^0x | ^sha[0-9]+[-:] | ^[A-Z0-9+-]{0,12}(?:128|192|256|384|512)[A-Z+-]{0,9}$
          | ^[0-9]{4}-[0-9]{2}-[0-9]{2} | ^v?[0-9]+\.[0-9]+ | ^\$[0-9a-z]{1,8}\$
        - *worded
        - *about
        - *words
        - *code
        - *expression
        - *listed
    allow_after: &something_else
      # The value is said to be something else, or is not what the sentence is about.
      - |-
        (?x) (?: (?i:(?<![a-z])(?:u?u?ids?|guid|sha[0-9]*|md5|hash|commit|digest|checksum|fingerprint|etag|rev|revision|version|request|trace|span|(?<!this[ ])session|job|run|build
                                 |container|pod|image|name|ref|nonce|state|tenant|client|account|user(?!, )|serial|thumbprint|address|public|issuer|audience|cursor|kid|jti|sub|(?<=")[nexy](?=")
                                 |example|in|at|from|of|for|by|on|see|and|or|not|than))
               | [a-z](?:I[Dd]s?|Hash|Name|Ref|Version|Arn) ) \W*\Z
      # It has a name of its own.
      - |-
        (?x) \A(?!\n) (?: .*[,;&{}] .*? \w[\\"']*[ ]?[:=] | \W*[:=].*\w[\\"']*[ ]?[:=] | .*[ (][\w.-]+= ) [^\w,]*\Z
        (?<!(?:(?i:value|default|data|plain)|"S)\W*)
      # The name's own value is masked, its sentence has ended, or many words have passed.
      - '\A\n.*(?:=.*[^>"'']|\w[ (].*\w[ (]\W*\w)|\*{3}|[a-z]{2}\. [^:]*\Z|(?:[A-Za-z]+ +){5}[^:]*\Z|\A[\\"'']*[)}]*[;}]|\A-|\A:[0-9]+:'
    tests:
      - {input: ['DB_PASSWORD=', "swordfish\r\nDB_HOST=db"], keeps: "\r\nDB_HOST=db", drops: swordfish}
      - {input: ['{"password": "', 'correct horse battery', '"}'], drops: battery}
      - {input: ['SECRET_KEY=django-', 'insecure-8f$k2(a!x9#q)w7^zz@1m%p0v=3b&n'], drops: w7^zz}
      - {input: ['      POSTGRES_PASSWORD: ', 'swordfish'], drops: swordfish}
      - {input: ['A temporary password is generated for root@localhost: ', 'q7Lm2Xv9Rt4K'], keeps: 'root@localhost: ', drops: q7Lm}
      - {input: ['ENV DB_PASSWORD ', 'S3cr3tpw9'], drops: S3cr3tpw9}
      - {input: 'connect(password=password, passwd=args.pw); password: str = getpass()', matches: false}
      - {input: '{"password": "Passwort", "forgotPassword": "Forgot it?"}', matches: false}
  - id: credential
    description: A value under the name of a token, a secret or a key, if it does not read as words or code.
    keywords: [token, secret, passw, credential, access key, '"auth', _auth, _creds, _key, -key, .key, ' key:', ' key =',
               apikey, accesskey, privatekey, accountkey, signingkey, encryptionkey, masterkey, sharedkey, licensekey, appkey, authkey,
               _pat=, '_pat:', _salt]
    name: |-
      (?x) (?: (?i: token (?<!(?:page|paging|pagination|next|prev|previous|continuation|continue|forward|backward|starting|cursor|scroll|sync|delta
                                |skip|cancel|cancellation|idempotency|public_?key|resume|client_request|unexpected|change|lock)_?token)
                  | secret | credentials? | (?:^|_)(?:auth|creds)$ | pass(?:word|wd)(?=_)
                  | (?:api|access|secret|private|signing|encryption|master|license|app|account|auth|subscription|client|admin|service|role|hmac|unseal|shared
                        |jwt|aes|crypto|cipher|webhook|deploy|write)[_.]?keys? )
             | _KEY(?<!(?:PUBLIC|PUB|GPG|CACHE|PUBLISHABLE|SSH|HOST|PARTITION|IDEMPOTENCY|OBJECT|S3|SITE)_KEY) | _PAT$ | _SALT$ )
      # More words may follow, unless they say that the value is only about a secret.
      (?i: [0-9]* (?: _(?!(?:id|uid|uuid|name|arn|ref|url|uri|endpoint|path|file|filename|dir|type|kind|hash|digest|sha[0-9]*|checksum|fingerprint|prefix|suffix|hint
                           |version|rev|revision|commit|expir[a-z]*|at|time|date|ttl|length|size|count|re|regexp?|pattern|format|chars|charset|alphabet|address|mint|contract
                           |header|field|param|class|method|alg|algorithm|provider|manager|store|policy|error|message|label|text|env|var|key|cache|test|for|valid|map)s?(?![a-z]))
                        [a-z0-9]+ ){0,2} )$
    forms: [string, variable, line, field, expression, argument, neighbour, nearby]
    entropy: 2.5
    allow: [*placeholder, *words, *about, *code, '[A-Z][a-z]{4,}(?:Key|Token|Secret)s?(?![a-z])|^.{0,7}$|\s|^[~^>=v]*[0-9]+\.[0-9]|^[0-9]{1,15}$|^[0-9]{4}-[0-9]{2}-[0-9]{2}|[^ -~]|\\[^/u]|^sha[0-9]+[-:]|^0x[0-9a-fA-F]{40}$|^#[0-9a-f]+$|^\^.*\$$|\\[dsw][*+]|\[(?:a-z|A-Z|0-9)']
    allow_in:
      field: *expression
      expression: *expression
      variable: *expression
      argument: [*listed, *label]
      neighbour: [*listed, *label, *expression, *worded]
      nearby: *not_generated
    allow_after: *something_else
    tests:
      - {input: ['aws_secret_access_key = ', 'aB3dE5gH7jK9/mN1pQ3sT5vW7yZ9bC1dE3fG5hJ7'], keeps: aws_secret_access_key}
      - {input: ['deploy --token ', '9f8e7d6c5b4a39281706', ' --fast'], keeps: --fast}
      - {input: 'token = lexer.next_token(); api_key: process.env.API_KEY, max_tokens: 12345678', matches: false}
      - {input: 'def check(token: OAuth2Token): return {"nextForwardToken": "f/9f8e7d6c5b4a39281706/s"}', matches: false}
  - id: environment-secret
    description: A variable whose value has spaces or is as weak as a word, as in env's output or a .env file.
    keywords: [passw, secret, _token=]
    name: '^[A-Z0-9_]*(?:PASSWORD|PASSWD|SECRET(?:_KEY)?|(?<!PAGE|NEXT|[BE]OS|PAD|UNK)_TOKEN)$'
    forms: [line, variable, field]
    allow: [*placeholder, '^\S{0,5}(?: |$)|^[$<{!*&|>/~]']
    allow_in:
      variable: *computed
      field: [*expression, '^.{0,7}$|^[a-z]*(?:[A-Z][a-z]+)+$|^[A-Z_]+$|^[a-z_]+_(?:password|secret|key|token)$|^[A-Za-z]+[.\[(]']
    tests:
      - {input: ['DB_PASSWORD=', "c0rrect(horse battery 99\nDB_HOST=db"], keeps: DB_HOST=db, drops: battery}
      - {input: "SECRET_KEY=make_key()\n    DB_PASSWORD: SecretStr\nPASSWORD=$(cat the file)\n  SECRET: ${SECRET}", matches: false}
  - id: plain-password
    description: A capitalised word as the whole value of a password's setting, unless it is a type or a label.
    keywords: [passw, passphrase]
    name: '(?i)(?<!(?:forgot|show|hide|reset|change|enter|invalid|wrong|has|is|use|no|confirm)_)pass(?:word|wd|phrase)$'
    forms: [field]
    allow:
      - '^(?![A-Z][a-z]{5,}[0-9]*$)'
      - *placeholder
      - *label
      - '^(?:Buffer|Binary|Column|Mapped|Varchar|Callable|Function|Promise|Option|Element|Control|Mandatory|Confirm|Plaintext|Credentials?|Passphrase|Utf8)$|ed$'
    tests:
      - {input: ['  password: ', 'Swordfish'], drops: Swordfish}
      - {input: "  password: String\n  password: Passwort\n  password: Required", matches: false}
  - id: nearby-secret
    description: A word that looks generated, soon after a looser sign of a secret, such as a plural or a way to log in.
    keywords: [passw, token, secret, access key, secret key, unseal key, recovery key, application key, anon key, arykey, masterauth, stats auth,
               auth(, auth=, '"auth', authorization, 'login ', login(, 'login:', rootpw, bindpw, adminpw, storepass, keypass, securestring,
               getconnection(, mongosh, sqlcmd, sqlplus, 'oracle:', ldapsearch, smbclient, add_user, add-mask, kennwort, contrase,
               'jwt:', 'jwt"', jwt.sign, jwt.encode, mysqli_connect]
    name: |-
      (?xi) (?: pass(?:words|wort) | secret(?:s|_id) | (?:^|api_|auth_|access_)tokens | (?:password|secret|token)\.[a-z]+ | kennwort | contrase
              | (?:root|bind|admin)_?pw | (?:store|key)_?pass | (?:recovery|primary|secondary|application|anon)_?key
              | (?:^|basic_|master|stats_)auth | authorization | login | secure_string | get_connection | add_mask
              | ^jwt(?:\.sign|\.encode)? | (?:enter|change)_password | mysqli_connect
              | mongosh | sqlcmd | sqlplus | oracle | ldapsearch | smbclient | add_user )$
    forms: [nearby]
    allow: *placeholder
    allow_in: {nearby: *not_generated}
    allow_after: *something_else
    tests:
      - {input: ["passwords:\n  admin: ", "q7Lm2Xv9Rt4K\nport: 80"], keeps: 'port: 80', drops: q7Lm}
      - {input: ['smtp.login("bob", "', 'q7Lm2Xv9Rt4K', '")'], keeps: bob, drops: q7Lm}
      - {input: 'login ok request_id=q7Lm2Xv9Rt4K; fix the login form in 9f8e7d6c5b4a39281706', matches: false}

  - id: likely-key
    description: A long, generated value under the name of any other key, unless that kind of key only identifies something.
    # Not `key` alone, which is in every record of some listings.
    keywords: [_key, -key, .key, key0, akey, bkey, ckey, dkey, ekey, fkey, gkey, hkey, ikey, kkey, lkey, mkey, nkey, okey, pkey, rkey, skey,
               tkey, ukey, vkey, wkey, xkey, ykey, zkey, 0key, hmac, pepper, bearer, jwt, _seed, _cookie]
    name: |-
      (?xi) (?: [_.]key (?<!(?:public|pub|publishable|gpg|pgp|ssh|host|site|cache|cached|restore|partition|sort|range|row|primary|foreign|unique|composite
                              |index|lookup|hash|idempotency|dedupe?|deduplication|correlation|routing|object|s3|storage|file|blob|asset|image|item|record
                              |entity|resource|node|parent|project|issue|message|event|job|task|build|group|lock|query|next|last|start|evaluated|page
                              |cursor|continuation|socket|verify|verification|field|component)[_.]key)
              | (?:^|_)(?:hmac|pepper|bearer|jwt) | ^key[12] | (?:otp|mfa)_seed | (?:session|auth)_cookie )$
    forms: [string, variable, field]
    allow: [*placeholder, '^.{0,19}$|[^\w+/=-]|^[0-9a-f]{8}-|[-_/][0-9a-f]{20}']
    allow_in: {string: *not_generated, variable: *not_generated, field: *not_generated}
    tests:
      - {input: ['const mapsKey = "', 'q7Lm2Xv9Rt4Kb8Nc3Wd6', '";'], keeps: mapsKey, drops: q7Lm}
      - {input: "cacheKey: q7Lm2Xv9Rt4Kb8Nc3Wd6\nlabelKey: checkout2.step3.title4Short", matches: false}
  - id: short-password
    description: A generated value under a name that may also count passed tests, or under "password" in another script.
    keywords: [pass=, pw=, 密码, 密碼, パスワード, 비밀번호, пароль, Пароль]
    anchored: true
    match: |-
      (?x) (?: (?<=^|[\s"→:+m]|\\n)(?:PASS|PW)= | (?:密[码碼]|パスワード|비밀번호|[Пп]ароль)["']?[ ]?[:：=][ ]? )
      (?:\\*["'])? (?P<secret>[\w+/.~%!\#$*@^-]{200,}+=*+|[!\#-&(-\[\]-~]{8,200}+)
    allow: [*placeholder, '^\$[({]|^[^A-Za-z]*$', *words, *about, *code, *expression]
    tests:
      - {input: ['PASS=', 'q7Lm2Xv9Rt4K', ' ./deploy.sh'], keeps: deploy.sh, drops: q7Lm}
      - {input: ['初始密码：', 'q7Lm2Xv9Rt4K'], drops: q7Lm}
      - {input: 'PASS=$((PASS+1)); PASS=1234 FAIL=0', matches: false}

  # Other places that hold secrets.
  - id: bare-key
    description: A long, generated value under a name that says little, as in `?key=`.
    keywords: ['?key=', '&key=', u0026key=, "\nkey=", ' key = ', "\nkey = ", '→key = ', "\tkey = ", '?code=', appid=, '\nkey', '"key = ',
               '→key=', ':key=', '+key=']
    match: '(?<=[?&\s→":+]|^|\\u0026|\\n)(?:key|KEY|(?<=\?)code|appid) ?= ?(?:\\*["''])?(?P<secret>[A-Za-z0-9][A-Za-z0-9_+/%-]{19,}+=*+)(?![\w.(\[])'
    allow: [*filler, *worded, '^(?!.*[0-9][A-Za-z].*[0-9])|^0x']
    tests:
      - {input: ['GET /maps?key=', 'q7Lm2Xv9Rt4Kb8Nc3Wd6', '&q=1'], keeps: '&q=1', drops: q7Lm}
      - {input: 'GET /file?key=reports/2024a1/quarterly-summary', matches: false}
  - id: kubernetes-secret
    description: Each value under `data` or `stringData` of a Secret, in YAML or JSON, whatever it is called.
    keywords: ['kind: secret', 'kind": "secret']
    anchored: true
    multiline: true
    match: |-
      (?x) (?<= (?: (?:data|stringData)"?:(?:[ ]\{)?\r?\n
                    (?: [^\n]{0,80}?[ ][ ]"?[\w.-]+"?:[ ]"?(?P<secret>[A-Za-z0-9+/]++=*+)"?,?\r?\n ){1,200}
                    (?:[^\n]{0,80}(?:\},|immutable"?:[ ]true,?)\r?\n){0,2} [^\n]{0,80} )? )
      kind"?:[ ]"?Secret"?,?\r?\n
      (?: (?:(?![^\n]*(?:---|apiVersion|kind:))[^\n]*+\n){0,30}? [^\n]{0,80}? (?<![\w/])(?:data|stringData)"?:(?:[ ]\{)?\r?\n
          (?: (?![^\n]*(?:type|metadata|kind|immutable)"?:) [^\n]{0,80}?[ ][ ]"?[\w.-]+"?:[ ]["']?(?P<secret>[^\s"'\\]++)["']?,?\r?(?:\n|\Z) ){1,200} )?
    allow: [*placeholder, '^.{0,5}$']
    tests:
      - {input: ["apiVersion: v1\ndata:\n  dsn: ", "cGc6Ly9hOmJAYw==\nkind: Secret\nmetadata:\n  name: shop-settings"], keeps: shop-settings, drops: cGc6}
      - {input: ["kind: Secret\nmetadata:\n  name: shop-settings\ndata:\n  dsn: ", "cGc6Ly9hOmJAYw==\ntype: Opaque"], keeps: [shop-settings, Opaque], drops: cGc6}
      - {input: "data:\n  mode: production\nkind: ConfigMap\n---\nkind: Secret\n---\ndata:\n  mode: production\n", matches: false}
  - id: cookie
    description: The values in a Cookie or Set-Cookie header that are long and random enough to be a session's.
    keywords: cookie
    anchored: true
    match: |-
      (?x) (?<![\w:=-]{40}) (?i:cookie) (?:[\\"'\]]{0,4}[ ]?:|[ ](?<=--cookie[ ])) [ \\"'\[]{0,6}
      (?: [\w.%-]{1,80}+ = (?: (?<!(?i:domain|path)=) (?P<secret>[\w.~%+/:|!*=-]{16,}+) | [^;"'\\\s]{200,}+ | [^;"'\\\n]{0,200}+ ) (?:;[ ]?)?+ ){1,60}+
    entropy: 3
    allow: [*placeholder, *words, *code, '^[^0-9]*$|^[0-9.:|/-]+$']
    tests:
      - {input: ['Cookie: theme=dark; sid=', 'aB3dE5gH7jK9mN1pQ3sT', '; lang=en'], keeps: [theme=dark, lang=en], drops: aB3d}
      - {input: ['< set-cookie: sid=', 'aB3dE5gH7jK9mN1pQ3sT', '; Domain=shop1.example.org; Secure'], keeps: shop1.example.org}
      - {input: 'Cookie: sid=${SESSION_ID}; consent=necessary_only_please', matches: false}
  - id: pgpass-password
    description: The last field of a line of .pgpass, for the usual ports.
    keywords: [':5432:', ':*:']
    anchored: true
    match: ':(?:[56]43[23]|\*):[\w*-]{1,63}:[\w*.@-]{1,63}:(?P<secret>[\w+/.~%=-]{200,}+|[^\s"\\]{4,200}+)(?=\r?$|\\+[rn]|")'
    allow: [*placeholder, '^\*\W|:\*']
    tests:
      - {input: ['db.example.org:5432:shop:app:', 'swordfish'], keeps: 'shop:app:', drops: swordfish}
      - {input: 'localhost:5432:database:username:password', matches: false}
  - id: netrc-password
    description: A password in a .netrc entry, on one line or several.
    keywords: ['password ', "password\t"]
    anchored: true
    match: |-
      (?x) password[ \t]
      # Between the parts there may be line breaks, escaped or with line numbers.
      (?<= (?: machine[ \t][\w.:-]{1,100} | default ) (?:[\s0-9→]|\\[nrt]){1,30} login[ \t]\S{1,100} (?:[\s0-9→]|\\[nrt]){1,30} password[ \t]
         | machine[ \t][\w-]{1,60}\.[\w.:-]{1,100} (?:[\s0-9→]|\\[nrt]){1,30} password[ \t] )
      [ \t]{0,8} (?P<secret>[^\s"'`\\]{4,}+) (?![ ](?!login|machine|account|default|\#)\S)
    allow: *placeholder
    tests:
      - {input: ['machine example.org login ci password ', 'swordfish'], keeps: login ci, drops: swordfish}
      - {input: ["     1→machine example.org\n     2→  login ci\n     3→  password ", "swordfish\n"], drops: swordfish}
      - {input: 'On this machine the password expires, and the default password changes', matches: false}

  - id: payment-card
    description: Visa, Mastercard, American Express, Discover, JCB, UnionPay and Diners Club.
    keywords: ['00000000000000', 0000 0000 0000 0, 0000-0000-0000-0, 0000 000000 0000, 0000-000000-0000]
    match: |-
      (?x) (?<![\w./+\#@%-](?<!\\[nrt])|\\|[0-9][ ](?=[0-9]{4}[ ]))
      (?: (?:4[0-9]{3}|5[1-5][0-9]{2}|2(?:22[1-9]|2[3-9][0-9]|[3-6][0-9]{2}|7[01][0-9]|720)|6011|6[25][0-9]{2}|64[4-9][0-9]|35[2-8][0-9])
          ([ -]?)[0-9]{4}\1[0-9]{4}\1[0-9]{4}
        | 3[47][0-9]{2}([ -]?)[0-9]{6}\2[0-9]{5} | 3(?:0[0-5]|[68][0-9])[0-9]([ -]?)[0-9]{6}\3[0-9]{4} )
      (?![\w/]|[.-]\w|(?<=[ ][0-9]{4})[ ][0-9]{4}(?![0-9/]))
      (?<!(?:(?i:(?:\b|_)(?:ids?|ts|ns|at)|time|stamp|seed|size|bytes|hash|nonce|offset|serial|inode|trace|span|order)|[a-z]I[Dd]s?)[\\"']{0,2}[ ]?[:=]?[ \\"'\[]{0,4}[0-9]{14,16})
    checksum: luhn
    tests:
      - {input: ['paid with 4539 1488 ', '0343 6467 today'], keeps: today, drops: '6467'}
      - {input: ['{"order_id": 45391488', '03436467, "ratio": 0.45391488', '03436467}'], matches: false}
      - {name: a wrong check digit, input: '4539 1488 0343 6468', matches: false}
