# English signals, and those that hold in any language. Only a sign of chat can take the tools away, and a sign of
# work outweighs it: a chat turn with tools costs tokens, while a task without them costs a round trip.
version: 1
signals:
  - id: offer-pending
    description: The assistant has offered to act, so even "thanks" may be a go-ahead.
    when:
      intent: |-
        (?x)\b(?:(?:shall|should|may)\ (?:i|we)|(?:want|like)\ me\ to|go\ ahead|proceed|confirm|i'll|i\ will|let\ me(?!\ know)
        |soll\ ich|quieres\ que|quiere\ que|veux-tu\ que|voulez-vous\ que|dois-je|quer\ que|vuoi\ che|m[iu]y[iu]m|ister\ misin
        |хотите|хочешь)|要我|需要我|是否|ましょうか|よろしいですか
    weight: 12
    tests:
      - {input: 'Thanks!', intent: 'Shall I delete the old branches?'}
      - {input: 'Thanks!', intent: 'Paris is the capital.', matches: false}
  - id: artefact
    description: A path, a file name, an address, an identifier, an option or a ticket.
    when:
      match: |-
        (?x)://|</|www\.|`|\w@\w|[a-z]_(?!script\b|tube\b)[a-z]|\w\(\)|[a-z]{3}\([a-z]|::|(?<!\S)(?:[~.]*/\w|--?[a-z]{2}|[$@][a-z]|\#[0-9]|\.[a-z]{2})
        |\w/[\w.-]+/\w|\b[a-z]:\\|\w\.(?!js\b)[a-z]{2,5}\b|\w\w\.[chr]\b|(?<!node|vue|next)\.js\b|\b[a-z]{2,8}-[0-9]{2,}\b(?<!covid-19)
        |\b(?:src|lib|docs|tests?)/|(?<![a-z])(?:git|npm|pytest|kubectl|sudo|ssh|readme|makefile|dockerfile|todo|repo|localhost|traceback|jira|slack|pr|ci)(?![a-z])
    weight: 7
    tests:
      - {input: 'What does parseArgs do?'}
      - {input: Git status kontrol et ve commit at}
      - {input: 'What is Node.js?', matches: false}
  - id: software
    description: Words for the parts of a system that many languages share.
    when:
      match: |-
        (?x)\b(?:modul[eo]?s?|ar(?:ch|qu)ite[ckt]?tur[ae]?|mimari\w*|classe|klasse|clase|pipeline|deploy\w*|pods?|conta?[ie]n(?:er|edor|eur)s?|webhooks?|gateway|backend
        |app|site|dienst|datenbank|veritaban\w+|base\ de\ (?:datos|dados|donnees))\b|сайт|баз[аыу]|数据库|网站|データベース|本番|サイト
        |модул|архитектур|деплой|контейнер|模块|架构|容器|内存|磁盘|モジュール|アーキテクチャ|デプロイ|コンテナ|クラス
    weight: 4
    tests:
      - {input: 'Warum ist die Pipeline rot?'}
      - {input: 'Warum ist der Himmel blau?', matches: false}
  - id: household
    description: Devices and rooms, in a short turn.
    when:
      measure: {chars: {max: 90}}
      match: |-
        (?x)\b(?:lights|lamp\w*|lumieres?|luz|luces|luzes|luc[ei]|licht|th?ermostat\w*|temperatur\w*|volume\w*|minuteur|temporizador|alarm[ae]|wecker|sensor\w*|capteurs?
        |porte|porta|puertas?|fenetres?|ventanas?|janelas?|volets?|persianas?|cuisine|cocina|cozinha|salon|sala|chambre|garage|list[ae]|musi[cq]\w*|heure|horas?)\b
        |\b(?:свет|ламп|температур|двер|окн|таймер|громкост|кухн|спальн)
    weight: 3
    tests:
      - {input: 'Pourquoi la porte est-elle ouverte ?'}
      - {input: 'Pourquoi le ciel est-il bleu ?', matches: false}
  - id: algebra
    when: {match: '\b[a-z]\^[0-9]|\b[fg]\([a-z0-9]\) ?=|[0-9][xyz] ?[-+=] ?[0-9xyz]|\b[xyz] ?\+ ?[0-9xyz]{1,3} ?[=|]'}
    weight: -3
    tests:
      - {input: 'Solve 3x + 4 = 19'}
      - {input: Make it 3x faster, matches: false}
  - id: en-workspace
    description: A particular piece of software or data, which has to be read before it can be discussed.
    when:
      match: |-
        (?x)\b(?:(?:this|these|that|those|the|my|our)\ (?:(?!(?:of|an?|in|to|is|and)\b)[\w'-]+\ ){0,2}?(?:repositor(?:y|ie)|code(?:base)?|project|file|folder
        |director(?:y|ie)|function|method|class|module|package|script|test|build|branch|commit|diff|patch|pr|pull\ request|bug|error
        |warning|exception|log|server|service|app|application|api|endpoint|database|db|schema|quer(?:y|ie)|config\w*|pipeline|ci|job
        |deploy\w*|cluster|pod|container|cache|queue|worker|handler|parser|scheduler|component|dependenc(?:y|ie)|migration|linter
        |compiler|backend|frontend|architecture|implementation|logic|flow|output|ticket|issue|doc|document|spreadsheet|pdf|page|site
        |website|link|screenshot|attachment|disk|port|machine|variable|flag|setting|hook|middleware|release|ui|cli|loop|request|table|dashboard|data\ model|export|regex|vendor)(?:e?s)?
        (?!\ of\ (?!th|my|our))|here(?!\ (?:is|are)|'s)|codebase|workspace|in\ prod\w*|staging|(?:do|did|are|have)\ we\ (?:use|handle|store|call|have|using|still)
        |fail(?:s|ing|ed)|crash(?:es|ing)|broken|flaky|hang(?:s|ing)|tim(?:es|ing)\ out|(?:not|n't)\ work\w*|line\ [0-9]+)\b
    weight: 5
    tests:
      - {input: 'Why does the build fail?'}
      - {input: Explain this project}
      - {input: 'How does the retry logic work?'}
      - {input: 'What is a hash function?', matches: false}
  - id: en-action
    description: A clause that opens with a verb of doing or looking up.
    when:
      match: |-
        (?x)(?:^|[.,;:!?]\ |\b(?:and|then|please|you|also|now|just|let's|me|(?:want|need|like)\ to)\ )(?:run|execute|install|deploy
        |commit|push|merge|fix|debug|refactor|implement|open|read|save|store|delete|remove|rename|move|copy|download|upload|send|e-?mail
        |text|message|ping|call|post|search|google|look|find|fetch|check|verify|book|order|buy|pay|schedule|cancel|remind|remember|forget|set|add
        |put|update|change|turn|switch|play|start|stop|restart|show|go\ ahead|do\ it|apply|continue|track|locate|browse|print|edit)\b
    weight: 4
    tests:
      - {input: Write a haiku about rain and send it to Sam}
      - {input: 'Why do cats run at night?', matches: false}
  - id: en-live
    description: Facts that change, or depend on when and where one asks.
    when:
      match: |-
        (?x)\b(?:today|tonight|tomorrow|yesterday|(?<!is\ )(?<!^)now|current(?:ly)?|latest|newest|recent(?:ly)?|upcoming|trending|real-time
        |(?:this|next|last)\ (?:week|month|year|morning|evening|night)\w*|(?:mon|tues|wednes|thurs|fri|satur|sun)day|20[2-9][0-9]
        |[0-9]\ ?[ap]m|weather|forecast|temperature|rain(?:ing)?\ in|news|headlines?|prices?|stocks?|exchange\ rate|traffic|flights?|hotels?
        |restaurants?|near(?:by|est|\ me)|scores?|status|available|what\ (?:time|day)|the\ (?:time|date)|calendar|meetings?|inbox
        |reminders?|alarms?|timer|playlist|online|web)\b
    weight: 3.5
    tests:
      - {input: 'What is the weather in Oslo?'}
      - {input: 'What is a rainbow?', matches: false}
  - id: en-sources
    description: A wish for sources, media or things to choose from.
    when:
      match: |-
        (?x)\b(?:articles|papers|studies|research|sources|data|recommend\w*|find|looking\ for|locate|search\w*|plugin|click|button|videos?|images?|photos?
        |lyrics|places|can\ you\ (?:please\ )?(?:provide|create|get)|i\ (?:want|need)\ to)\b
    weight: 1.5
    tests:
      - {input: 'Are there studies on the effects of caffeine?'}
      - {input: 'What are the effects of caffeine?', matches: false}
  - id: en-personal
    description: The user's own things and past, which only a tool can know.
    when: {match: '\b(?:my|our|(?:did|have|am) (?:i|we)|do i have|(?:we|i|you) (?:said|told|discussed|decided)|did you)\b'}
    weight: 2
    tests:
      - {input: 'What is my balance?'}
      - {input: 'What is a mystery novel?', matches: false}
  - id: en-pointing
    description: A short turn about something that it does not name.
    when: {measure: {chars: {max: 60}}, match: '\b(?:this|these|those|above)\b|\b(?:is|does|did|explain|summari[sz]e|rewrite|translate) (?:it|that)\b(?! (?:take|true))'}
    weight: 3
    tests:
      - {input: Explain this}
      - {input: Explain entropy, matches: false}
  - id: en-small-talk
    description: Nothing but greetings, thanks and farewells.
    when:
      starts: |-
        (?x)(?:(?:hi|hello|hey|hiya|howdy|yo|greetings|good\ (?:morning|afternoon|evening|night|day|job|work)|thank\ you|thanks?|thx|cheers
        |(?:good)?bye|farewell|see\ (?:you|ya)|take\ care|talk\ (?:to\ you\ )?(?:later|soon)|(?:nice|good|pleased|glad)\ to\ (?:meet|see)\ you
        |how(?:'s|\ is|\ are|\ have|\ was)\ (?:you|it|things|life|everything|your\ day)(?:\ doing|\ going|\ been|\ feeling)?|what'?s\ up
        |have\ a\ (?:good|nice|great)\ \w+|happy\ \w+|sorry|lol|(?:ha){2,}|well\ done|i\ appreciate\ (?:it|that|you))
        (?:\W+(?:there|again|today|later|soon|friend|buddy|so\ much|very\ much|a\ lot|for\ (?:the|your)\ help))*\W*)++\Z
    weight: -8
    tests:
      - {input: 'Hi there, how are you today?'}
      - {input: 'Hi, ship it', matches: false}
  - id: en-social
    description: Thanks, feelings, and talk about the assistant, unless it is a polite request.
    when:
      measure: {chars: {max: 100}}
      match: |-
        (?x)\b(?:(?:are|do|did|have|were|should|can|could|would|will|thank)\ you|you(?:'re|\ (?:are|were|seem|sound|from|have))|your|yours|yourself
        |thanks|appreciate|grateful|goodbye|bye)\b|^you\ |\b(?:call|made|named?|created|built|programmed|designed)\ you\b|\ you\W*\Z|^(?:that(?:'s|\ is|\ was)|what\ an?|happy|merry|wow|oh)\b
        |^i(?:'m|\ am|\ feel|\ was)\ (?!looking|trying|getting|seeing|going|ready|done|at\b|in\b|on\b|out\b)[^,.]{1,40}\W*\Z
        |^i\ (?:love|like|hate|miss|wish|hope)\b
      not:
        match: |-
          (?x)\b(?:(?:can|could|would|will)\ (?:you|u)\b(?!\ (?:tell\ me\ (?:about\ |what\ |who\ |where\ |how\ old\ |if\ )?your?|sing|dance|cry|laugh|dream|think|marry|feel|love|like|ever|be\ my|rather))|(?:need|want|like)\ you\ to
          |do\ you\ know|are\ you\ (?:able|done|finished)|you\ (?:should|can|may|must|need)|tools?|access|please|yes|yeah|ok(?:ay)?|sure|(?:i\ (?:need|want|would)|i'd)(?!.*thank))\b
    weight: -2.5
    tests:
      - {input: 'Do you like jazz?'}
      - {input: 'Could you ping Sam?', matches: false}
  - id: en-writing
    description: Writing, language and play, which a model does unaided.
    when:
      match: |-
        (?x)\b(?:jokes?|riddles?|puns?|trivia|(?:fun|cool|interesting|random|a)\ facts?|funny|hilarious|laugh|facts?\ about|something\ (?:funny|interesting)|poems?|haikus?|limericks?
        |sonnets?|story|essay|slogan|synonyms?|antonyms?|rhymes?|grammar|grammatical\w*|sentences?|paragraphs?|translate|rephrase|paraphrase|proofread
        |brainstorm|pretend|role-?play|imagine(?=\ )|act\ as|(?:assume|take\ on|play)\ the\ role|what\ if|suppose|prove\ that|solve\ for|how\ (?:do|would|to)\ (?:you\ |i\ )?(?:say|spell)
        |(?:meaning|definition)\ of|square\ root|the\ probability|pros\ and\ cons|equations?|integers?|triangle|theorem|remainder|inequality|persona|embody|in\ the\ style\ of|like\ i'm|simple\ terms|syllogism|analogy|metaphor
        |the\ following\ (?:\w+\ )?(?:text|statement|passage|question|word|phrase|review|number)s?
        |(?:write|compose|draft|craft)\ (?:me\ )?an?\ (?:\w+\ ){0,2}(?:letter|speech|song|toast|dialogue|blog|headline|tagline|outline|description))\b
    weight: -3
    tests:
      - {input: Write a haiku about autumn}
      - {input: Write the report, matches: false}
  - id: en-knowledge
    description: A question of general knowledge or advice. It is weak evidence, which any sign of work outweighs.
    when:
      match: |-
        (?x)(?:^|[.,:!?]\ )(?:(?:please|can\ you|could\ you|tell\ me)\ )*(?:explain|describe|define|discuss|why|how\ (?:does|do|can|should|would|to)
        |what(?:'s|\ is|\ are)(?=\ )(?!\ (?:the|in|on|new|left|next|people|\w+ing)\b)|what\ (?:does\ .{1,40}\ mean|causes|makes|determines|happens|would|should|was|were|year|kinds?|types?|factors|role|steps|might)
        |who\ (?:was|invented|discovered|painted)|when\ was|is\ it\ (?:true|bad|healthy)|how\ (?:long|much|often)\ (?:\w+\ )?(?:should|can|do)|how\ (?:has|did|could|might))\b
        |\bthe\ differences?\ between\b|\b(?:benefits|(?:dis)?advantages|effects?|impacts?|causes|symptoms|significance|importance|role|origins?|principles?|concept|basics|capital
        |characteristics|consequences|implications|theory|kinds|types|purpose|process|history|influence|reasons|stages|elements)\ of\b|\b(?:tips|advice|strategies|techniques|ideas)\ (?:for|on|to)\b
        |\bwhat(?:'s|\ is|\ are)\ (?:some|the\ (?:main|key|major|basic|primary|common|potential|different|\w{2,}(?<!b|r|gu|inter)est))\b
        |\A(?!(?s:.*)\b(?:i|me)\b)(?s:.{60,})[.,]\s+(?:how\ (?:many|much|old|far|long)|what|which|who|where|is)\b[^.]{1,200}\?\Z|(?:^|\.\ )if\ .*\?\Z
    weight: -2
    tests:
      - {input: Explain how raft consensus works}
      - {input: 'What is on the agenda?', matches: false}
  - id: en-diagnosis
    description: A short question about why something is happening, or about how a particular thing behaves.
    when:
      measure: {chars: {max: 100}}
      match: |-
        (?x)\bwhy\ (?:did|won't|\w+n't|can't|(?:is|are|was|does|do)\ (?:the|it|that)\ (?!sky|sun|moon|earth|sea|ocean)|(?:is|are)\ (?:\w+\ ){1,3}\w+ing\b)
        |\bhow\ (?:does\ )?the\ \w+(?:er|or)\b|\bis\ \w+\ for\W*\Z
    weight: 1.5
    tests:
      - {input: 'Why is the nightly export empty?'}
      - {input: 'Why do leaves fall in autumn?', matches: false}
  - id: en-jargon
    description: Words of software and operations. A question that has one may well be about the user's own system.
    when:
      match: |-
        (?x)\b(?:auth(?:n|z|entication|orization)?|log(?:in|ging|s)|cach(?:e|ing)|routing|tests?|testing|builds?|deploy\w*|config\w*|install\w*|set\ ?up|errors?|bugs?
        |timeouts?|retr(?:y|ies)|endpoints?|api|ci|prod|env|ports?|files?|folders?|branch(?:es)?|commits?|versions?|dependenc\w+|imports?|migrations?
        |docker|kafka|pagina\w+|payments?|billing|webhooks?|support|rows?|nginx|postgres\w*|redis|cron|cpu|disk|memory|latency|slow|down|stuck|null|undefined|returns?|handled|implemented|defined|stored|changed?|wrong|we|users?|commands?|throws?|break|dev|[45]0[0-9])\b
    weight: 1
    tests:
      - {input: 'How does authentication work?'}
      - {input: 'How do vaccines work?', matches: false}
