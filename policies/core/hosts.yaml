# The tools of OpenClaw, Claude Code, Codex and their relatives, and how their shell commands are read.
version: 1
settings:
  tools:
    families:
      recall: [recall, '*_recall', '*distill_status', '*distill_configure', '*promote_thread', '*find_tools']
      shell: [exec, process, bash, bashoutput, shell, sh, local_shell, shell_command, exec_command, write_stdin,
              execute_bash, container.exec, terminal, 'run_*command', run_terminal_cmd, powershell]
      read: [read, cat, view, notebookread, '*read_file*', '*read_text_file', '*view_file*', '*file_content*']
      editor: [str_replace_editor, str_replace_based_edit_tool]  # reads or edits, by its `command` argument
      edit: [edit, multiedit, notebookedit, patch, apply_patch, apply_diff, replace, str_replace, '*edit_file*']
      write: [write, '*write_file*', create_file]
      grep: [grep, rg, grep_files, grep_search, search_files, search_file_content]
      list: [ls, glob, find, list_dir, list_directory, list_files]
      search: [web_search, websearch, search, '*_web_search', '*tavily*search*', '*google*search*', '*exa*search*']
      fetch: [web_fetch, webfetch, fetch, http_get, visit, browser, '*__fetch']
    dispatchers: [dispatch_action, tool_call]  # OpenClaw's Tool Search
    command_args: [command, cmd]
    script_args: [input, code]  # Codex's code mode
    script_tool: '\btools\.\K\w+(?=\()'
    script_command: '\b(?:cmd|command)["'']?\s*:\s*\K(?:"(?:\\.|[^"\\])*+"|''(?:\\.|[^''\\])*+''|`(?:\\.|[^`\\])*+`)'
    query_args: [query, prompt, goal, question]
    path_args: [path, file_path, filePath, file, filename, notebook_path]
    exit_code:
      - '\AExit code:? (?P<code>-?[0-9]{1,10})\r?$'
      - '^(?:\(Command|Process) exited with code (?P<code>-?[0-9]{1,10})[).]\s*\Z'
      - '\A(?:(?!Output:).*\n){0,3}Process exited with code (?P<code>-?[0-9]{1,10})$'
      - '^Command exited with code (?P<code>-?[0-9]{1,10})\s*\Z'
      - '\A<returncode>(?P<code>-?[0-9]{1,10})</returncode>'
    exit_code_chars: 300
  effects:
    read:
      families: [read]
      actions: [view]
      commands: [cat, sed -n, head, tail, nl, bat, batcat, less, more, git cat-file, Get-Content, get-content, gc]
      match:
        - '\bgit\b[^\n|;&]{0,200}?\bshow\s+(?:-\S+\s+)*+[^\s:]*:(?P<path>[^\s/][^\s;|&]*)'
        - '\btype +(?P<path>[\w\\/:.-]+\.\w+)\s*\Z'  # the Windows shell
        - '\bgh +api\b[^\n|;&]{0,200}?/contents/(?P<path>[^\s?''"]+)[^\n;&]{0,200}?(?:\bbase64 +(?:-[dD]|--decode)|\.raw\b)'
        - '\b(?:awk|sed)\b[^\n|;&]{0,200}?(?:\bNR *[<>=]|[0-9]!d|[0-9]q\b)'
    change:
      families: [edit, editor]
      actions: [str_replace, insert, undo_edit]
      commands: [sed -i, sed -i.bak, sed -Ei, sed --in-place, perl -i, perl -pi, tee -a, patch, git apply, git am,
                 apply_patch, applypatch, Add-Content, ed]
      match:
        - '\*\*\* (?:Update|Delete) File: (?P<path>(?:(?!\\n)[^\s''"`])+)'
        # A script in the command line that writes.
        - '(?:\bopen\( *+(?:[''"](?P<path>[^''"\n]{1,300})[''"]|[\w.]++) *, *(?:mode *= *)?[''"][wax]|\.write_(?:text|bytes)\(|\bwriteFile(?:Sync)?\(|\bFile\.write\()'
        - '\bopen\((?:[^\n()]|\([^\n()]{0,200}\)){0,200}?(?<=[(,] ?|mode ?= ?)[''"][wax][bt+]?[''"]|\bappendFile(?:Sync)?\('
        # Editing in place, however the options are spelled, and a script that a shell reads from its input.
        - '\b(?:sed|perl|ruby|yq)(?: +-[\w.-]+)*? +-[0lnpErsz]*i(?![a-hj-z])|\bg?awk +-i +inplace|\| *sponge\b|\bdd\b[^\n|;&]{0,100} of=(?!/dev/)'
        - '(?s)\b(?:ba|z)?sh\b[^\n|;&]{0,40}<<.{0,4000}?\s>>? *(?!/dev/)[\w.~/$"]'
    replace:
      families: [write]
      actions: [create]
      commands: [tee, Set-Content, Out-File]
      match: ['\*\*\* Add File: (?P<path>(?:(?!\\n)[^\s''"`])+)']
    file: '(?=.*[A-Za-z])[^\s*?$|;{}]*\w\Z'
    first_is_no_file: [sed, perl, git]
    no_file_after:
      sed: [-e, -f, --expression, --file]
      perl: [-e]
      Add-Content: &content [-Value, -Encoding]
      Set-Content: *content
      Out-File: *content
    most_files: {patch: 0, git apply: 0, git am: 0, apply_patch: 0, applypatch: 0, Add-Content: 1, Set-Content: 1, Out-File: 1}
  shell:
    shells: [sh, bash, zsh, dash, ash, ksh, fish, pwsh, powershell, cmd]
    shell_option: '-[a-z]{0,3}c|-[Cc]ommand|/[cC]'
    wrappers: [sudo, env, time, timeout, nice, nohup, command, exec, stdbuf, xargs, wsl, adb shell, npx, bunx, uvx, pnpm exec, pnpm dlx,
               npm exec, yarn exec, uv run, poetry run, pipenv run, pdm run, hatch run, bundle exec, python -m,
               python3 -m, python3.9 -m, python3.10 -m, python3.11 -m, python3.12 -m, python3.13 -m, python3.14 -m,
               py -m, coverage run -m]
    wrapper_options: [-u, -g, -n, -k, -s, -p, -I, -P, --with, --python, --package, --project, --directory, --extra]
    remotes:
      ssh: [-b, -c, -E, -F, -i, -J, -l, -L, -o, -p, -R, -S]
      docker exec: &container [-e, -u, -w, -v, -p, -f, --env, --env-file, --user, --workdir, --volume, --name, --network,
                               --platform, --entrypoint]
      docker run: *container
      docker compose exec: *container
      docker compose run: *container
      docker-compose exec: *container
      podman exec: *container
      podman run: *container
      kubectl exec: &pod [-n, -c, --namespace, --container, --context]
      oc exec: *pod
    filters: [head, tail, tee, cat, less, more, sort, uniq, nl, sed -n, col, Select-Object, Out-String]
    silent: [cd, pushd, popd, export, source, ., set, unset, 'true', 'false', ':', exit, sleep, mkdir, touch, chmod, rm,
             cp, mv, test, conda activate, sed -i]
