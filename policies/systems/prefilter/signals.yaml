# Only a sign of chat can take the tools away, and a sign of work of like strength outweighs it: a chat turn with tools
# costs tokens, while a task without them costs a round trip. The measures count the word lists beside this file.
version: 1
signals:
  # Signs of chat
  - id: small-talk
    description: Nothing but greetings, thanks and farewells.
    when: {measure: {courtesy_share: {min: 0.9}}}
    weight: -8
    tests:
      - {input: 'Hi there, how are you today?'}
      - {input: 'Hola, ¿cómo estás?'}
      - {input: 'Привет, как дела?'}
      - {input: こんにちは、お元気ですか？}
      - {input: 'Hi, ship it', matches: false}
      - {input: 'Nasılsın? Bugün hava nasıl?', matches: false}
  - id: social
    description: A short remark about either speaker that asks for nothing.
    when:
      measure: {words: {max: 25}}
      any: [{measure: {social: {min: 1}}}, {measure: {courtesy_share: {min: 0.5}}}]
      not: {measure: {request: {min: 1}}}
    weight: -2.5
    tests:
      - {input: 'Where were you born?'}
      - {input: 'Você dorme?'}
      - {input: 'Could you ping Sam?', matches: false}
      - {input: 'Tu peux relancer Paul ?', matches: false}
  - id: feeling
    description: Moods, tastes and opinions.
    when: {measure: {feeling: {min: 1}, words: {max: 20}}}
    weight: -2.5
    tests:
      - {input: Ich bin so müde}
      - {input: Ich bin gleich da, matches: false}
  - id: craft
    description: Writing, language, reasoning and play, which a model does unaided.
    when: {measure: {craft: {min: 1}}}
    weight: -3.5
    tests:
      - {input: Write a haiku about autumn}
      - {input: 给我写一首诗}
      - {input: Write the report, matches: false}
  - id: self-contained
    description: A long exercise holds its own material, and some words of work by chance.
    when:
      measure: {words: {min: 22}}
      any:
        - {measure: {craft: {min: 1}}}
        - measure: {question: {min: 1}}
          not: {any: [{measure: {request: {min: 1}}}, {measure: {sources: {min: 1}}}]}
    weight: -2
    tests:
      - input: >-
          Suppose that a baker sells forty loaves today and ten more on each day that follows, and that no loaf is
          ever thrown away. When does she pass a thousand?
      - {input: Tell me a joke, matches: false}
  - id: knowledge
    description: A wish for an explanation or for advice.
    when: {measure: {knowledge: {min: 1}}}
    weight: -2.5
    tests:
      - {input: Explain how raft consensus works}
      - {input: 'Entropi ne demek?'}
      - {input: "Che cos'è l'entropia?"}
      - {input: 'What is on the agenda?', matches: false}
  - id: question
    description: An open question. Any sign of work outweighs it.
    when: {measure: {question: {min: 1}, words: {min: 2}}}
    weight: -1.75
    tests:
      - {input: 'What do tortoises eat?'}
      - {input: 'Why?', matches: false}
  - id: subject
    description: A question on a subject of school or of everyday wisdom.
    when:
      measure: {subject: {min: 1}}
      any: [{measure: {question: {min: 1}}}, {measure: {knowledge: {min: 1}}}, {match: '\?\Z'}]
      not: {measure: {sources: {min: 1}}}
    weight: -1.75
    tests:
      - {input: 'Are whales mammals?'}
      - {input: Book the physics lab, matches: false}
  - id: algebra
    when: {match: '\b[a-z]\^[0-9]|\b[fg]\([a-z0-9]\) ?=|[0-9][xyz] ?[-+=] ?[0-9xyz]|\b[xyz] ?\+ ?[0-9xyz]{1,3} ?[=|]'}
    weight: -3
    tests:
      - {input: 'Solve 3x + 4 = 19'}
      - {input: Make it 3x faster, matches: false}

  # Signs of work
  - id: offer-pending
    description: The assistant has offered to act, so even "thanks" may be a go-ahead.
    when:
      intent: |-
        (?x)\b(?:(?:shall|should|may)\ (?:i|we)|(?:want|like)\ me\ to|go\ ahead|proceed|confirm|i'll|i\ will|let\ me(?!\ know)
        |soll\ ich|quieres\ que|quiere\ que|veux-tu\ que|voulez-vous\ que|dois-je|quer\ que|vuoi\ che|m[iu]y[iu]m|ister\ misin
        |хотите|хочешь)|要我|需要我|是否|ましょうか|よろしいですか
    weight: 20
    tests:
      - {input: 'Thanks!', intent: 'Shall I delete the old branches?'}
      - {input: 'Thanks!', intent: 'Paris is the capital.', matches: false}
  - id: artefact
    description: A path, a file name, an address, an identifier, an option or a ticket.
    when:
      match: |-
        (?x)://|</|www\.|`|\w@\w|[a-z]_(?!script\b|tube\b)[a-z]|\w\(\)|[a-z]{3}\([a-z]|::|(?<!\S)(?:[~.]*/\w|--?[a-z]{2}|[$@][a-z]|\#[0-9]|\.[a-z]{2})
        |\w/[\w.-]+/\w|\b[a-z]:\\|\w\.(?!js\b)[a-z]{2,5}\b|\w\w\.[chr]\b|(?<!node|vue|next)\.js\b|\b[a-z]{2,8}-[0-9]{2,}\b(?<!covid-19)
        |\b[a-z]+[0-9]{3}|\bv[0-9]|[a-z]:[a-z]|\b(?:src|lib|docs|tests?)/
    weight: 9
    tests:
      - {input: 'What does parseArgs do?'}
      - {input: Translate notes.txt}
      - {input: 'What is Node.js?', matches: false}
  - id: other-language
    when: {measure: {foreign: {min: 1}}}
    weight: 6
    tests:
      - {input: Kan du slukke lyset i stua}
      - {input: 'Bist du ein Roboter?', matches: false}
  - id: action
    description: A verb of doing or looking up.
    when: {measure: {action: {min: 1}}}
    weight: 5
    tests:
      - {input: Write a haiku about rain and send it to Sam}
      - {input: Git status kontrol et ve commit at}
      - {input: 'Why do cats run at night?', matches: false}
  - id: software
    description: A question with a word of software may well be about the user's own system.
    when: {measure: {software: {min: 1}}}
    weight: 3
    tests:
      - {input: 'Why are there two lockfiles?'}
      - {input: 'Warum ist die Pipeline rot?'}
      - {input: 'How do vaccines work?', matches: false}
  - id: workspace
    description: A particular piece of software or data, which has to be read before it can be discussed.
    when:
      measure: {software: {min: 1}}
      any: [{measure: {pointing: {min: 1}}}, {measure: {own: {min: 1}}}, {measure: {definite: {min: 1}, words: {max: 25}}}]
    weight: 4
    tests:
      - {input: Explain this project}
      - {input: 解释这个函数}
      - {input: 'What is a hash function?', matches: false}
  - id: trouble
    description: Something is not as it should be.
    when: {measure: {trouble: {min: 1}, words: {max: 40}}}
    weight: 3
    tests:
      - {input: 'Why is the nightly export empty?'}
      - {input: 'Why do leaves fall in autumn?', matches: false}
  - id: live
    description: Facts that change, or depend on where one is.
    when: {measure: {live: {min: 1}}}
    weight: 4
    tests:
      - {input: 'What is the weather in Oslo?'}
      - {input: 'What is a rainbow?', matches: false}
  - id: time
    when: {measure: {time: {min: 1}}}
    weight: 2.75
    tests:
      - {input: 'Who plays tonight?'}
      - {input: 'Who plays Hamlet?', matches: false}
  - id: household
    description: Devices, rooms and errands, in a short turn.
    when: {measure: {household: {min: 1}, words: {max: 18}}}
    weight: 3
    tests:
      - {input: 'Pourquoi la porte est-elle ouverte ?'}
      - {input: 'Pourquoi le ciel est-il bleu ?', matches: false}
  - id: pointing
    description: A short turn about something that it does not name.
    when: {measure: {pointing: {min: 1}, words: {max: 12}}}
    weight: 2.75
    tests:
      - {input: Explain this}
      - {input: Explain entropy, matches: false}
  - id: sources
    description: A wish for sources, media or things to choose from.
    when: {measure: {sources: {min: 1}}}
    weight: 2
    tests:
      - {input: 'Are there studies on the effects of caffeine?'}
      - {input: 'What are the effects of caffeine?', matches: false}
  - id: own
    description: The user's own things and past, which only a tool can know.
    when: {measure: {own: {min: 1}}}
    weight: 1.5
    tests:
      - {input: 'Where did I park?'}
      - {input: 'What is a mystery novel?', matches: false}
  - id: particular
    description: A name, a number or "the" in a short turn, which may be one that only the user knows.
    when:
      any: [{measure: {names: {min: 1}}}, {measure: {definite: {min: 1}, words: {max: 12}}}, {match: '[0-9]'}]
    weight: 0.75
    tests:
      - {input: 'Who is Dana?'}
      - {input: 'Who invented paper?', matches: false}
