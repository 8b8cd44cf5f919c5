# What the agent asked to see, when no read of a file gives it away: it is known by its tool's name or by its content.
version: 1
classifiers:
  - id: report
    description: Another agent's answer, which is a summary already, or a skill's instructions.
    asked_for: true
    multiplier: 3
    when:
      tool: [task, taskoutput, task_output, '*agent', '*agent_*', '*agents', '*subtask*', '*delegate*', sessions_send,
             sessions_spawn, '*skill*', '*slashcommand*']
    tests:
      - {tool: Task, input: "The parser has two entry points.\n"}
      - {tool: skill_view, input: "1. Tag the build\n"}
      - {tool: task_list, input: "1. Write the parser\n", matches: false}

  - id: text-in-json
    description: JSON that is little more than one text, such as a file or a report.
    asked_for: true
    multiplier: 4
    when:
      failed: false
      starts: '(?s)\s*[\[{].{0,1000}?"(?:contents?|text|body|result|source|code|diff|patch|markdown|report|answer|response)"\s*:\s*"(?:[^"\\]|\\.){100}'
      match: '(?s)\A.{0,1020}?"\s*:\s*"(?=(?:[^"\\]|\\.){100})(?:[^"\\]++|\\.)*+".{0,1500}+\Z'
    tests:
      - {tool: get_blob, input: '{"path": "a.txt", "content": "High water comes twice a day.\nThe moon pulls the sea towards itself, and the earth turns under the bulge that this makes.\n"}'}
      - {tool: get_blob, input: "{\"id\": 1, \"text\": \"A short note.\"}\n", repeat: 200, matches: false}

  - id: code
    description: Source code, however it was fetched.
    category: file
    asked_for: true
    multiplier: 4.5
    when:
      failed: false
      not: &printed
        any:
          - family: [search, grep, list]
          - starts: '(?i)\ufeff?\s*(?:\{\s*"|\[\s*[\[{"0-9]|<!doctype html|<html|usage:)'
          - lines: {match: ['^[^\s:]+:[0-9]+[:-]', '^.{0,30}?[0-9]:[0-9]{2}:[0-9]{2}'], share: 0.2}
          - lines: {match: '^(?:E   |Traceback \(|FAIL|={5,} \w.* ={5,}$|(?:error|warning)(?:\[\w+\])?: |\s+at \S+ ?\(.*:[0-9])'}
      any:
        - starts: '#!/'
        - all:
            - lines:
                match: &definition >-
                  (?x)^(?:\ *[0-9]+[→\t:|])?\s*+(?:(?:export|pub|public|private|protected|static|async|local)\ )*+
                  (?:(?:defp?|defmodule|func|fn|fun|function|sub|class|struct|interface|impl|module|namespace|CREATE)\ [\w(]
                  |(?:import|package|using|use|require)\ [\w("'{]|from\ \S+\ import\ |\#include\ [<"]|(?:const|let|var|val)\ \w+\ ?[:=]|return\b)
                count: 3
            - lines:
                match: [*definition, '(?:[{};(]|\w\(.*\)[,:]?|\b(?:end|do|then|else:?))\s*$|^\s*+(?://|/?\*|#|""")|^\s*+(?:if|for|while) |\w [:+]?= ']
                share: 0.45
        - lines: {match: '(?:[{}]|[\w)''"];)\s*$', share: 0.6}
    tests:
      - {tool: get_blob, input: &code "def total(items):\n    return sum(items)\n\n", repeat: 3}
      - {command: curl -s https://example.org/site.css, input: "body {\n  margin: 0;\n}\n"}
      - {name: a failed run that quotes code, command: ./check, exit_code: 1, input: *code, repeat: 3, matches: false}
      - {command: ./find-it, input: "a.c:3:  return 0;\n", repeat: 9, matches: false}

  - id: document
    description: Paragraphs that someone wrote to be read.
    asked_for: true
    multiplier: 2
    when:
      failed: false
      not: *printed
      any:
        - starts: '(?:.*\n){1,40}?\r?\n'
          lines:
            match: &sentence ['(?:(?<!\S)[\p{L}\p{M}''’]++[,.;:،]? ){6}', '\p{L}{8}[。、，]', '[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20}']
            share: 0.6
        - all:
            - lines: {match: '^#{1,4} \S', count: 2}
            - lines: {match: *sentence, share: 0.15}
        - lines: {match: '^(?=.{200})(?:.*?\p{Ll}[.?!] \p{Lu}){2}', share: 0.5}
    tests:
      - {tool: wiki_page, input: "High water comes twice a day in the outer harbour.\n\n", repeat: 3}
      - {tool: wiki_page, input: "# 潮汐\n\n## 満潮\n\n港では満潮が一日に二回あります。\n"}
      - {command: ./job, input: "Moved one more crate to the outer harbour.\n", repeat: 9, matches: false}

  - id: likely-asked
    description: What an unknown tool returns, a printed file or page, or what looks like code, unless a machine's routine shows.
    asked_for: true
    multiplier: 2
    when:
      failed: false
      any:
        - tool: '?*'
          family: ''
          not: &uniform {starts: '(?s:.*?)^[ \t]*+(\S{2,4}+).*\n(?:[ \t]*+\1.*\n){15}'}
        - command: [go doc, info, ri, gh issue view, gh pr view, gh release view, glab issue view, glab mr view, pdftotext,
                    pandoc, unzip -p, curl, wget]
        # Behind any wrapper, and not in a pipe.
        - command_line: '\A[^|<>]*[\s"''{](?:cat|Get-Content) [^|<>;&]++\Z|\A(?:[gxb]?z|zstd)cat [^|]++\Z|\Atar +-?\w*O|\bcp \S+ -\Z|\bhelp\('
        # Code in any language: blocks that are indented or set apart, and operators or brackets on many lines.
        - any: [{lines: {match: '^[ \t]', share: 0.2}}, {starts: '(?:(?:.+\n){1,15}+\r?\n){4}'}]
          not: {any: [{command: [terraform, tofu, kubectl, docker, pytest, make]}, *uniform]}
          lines:
            match:
              - '^.*+(?<=(?:[{}(;\\]|\w\(.*\)[,.:]?|\)\))\s*)'  # looking back from the end is quicker than searching
              - '(?<=\S) ++(?:[-+*/:<>=!|]?=|[<>*]|<-|->|=>|::|&&|\|\||%>%|\|>)(?: |$)|=(?<=\w=)["$(]|\$[\w({@]'
              - '^\s*+(?:\(\w|\\[a-z]+\b|#\s|//|--\s|;|(?i:end\w*|fi|done|else|esac|return)\b|</?(?:template|div|span)\b)'
              - '^\s*+(?:SELECT|FROM|WHERE|JOIN|GROUP|ORDER|INSERT|UPDATE|RUN|COPY|MOVE|PERFORM|mov|push|pop|call)\s'
            share: 0.4
      not:
        any:
          - family: fetch
          - *printed
          - command_line: '\.(?:log|out|[ct]sv|jsonl|ndjson|bib|lock)\b'
          - lines: {match: ['^\W{0,4}(?:PASS|ERROR|WARN|INFO|DEBUG|ok )', '^[\w.~-]*/[\w./-]+$', '^@\w+\{', '^\s*[|│].*[|│]\s*$'], share: 0.1}
          - lines: {match: ['\S(?:  +|\t)\S.*\S(?:  +|\t)\S', '\S[,;|]\S.*\S[,;|]\S'], share: 0.8}
    tests:
      - {tool: consult, input: "- `cart.py:3` rounds twice\n", repeat: 20}
      - {command: "vagrant ssh -c 'cat notes'", input: "tag the build\n"}
      - {tool: build, input: "Linking cart.o\n", repeat: 20, matches: false}
      - {command: curl -s https://example.org/app.log, input: "started\n", matches: false}
