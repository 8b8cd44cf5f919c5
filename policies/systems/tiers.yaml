# Memory tiers: how the threads and files of a workspace's context.yaml are put before the model.
version: 1
settings:
  tiers:
    workspace: null
    context_file: context.yaml
    threads_dir: threads
    max_tokens: 16000
    summary_chars: 300
  guard:
    phrases: {tiers_cut: true}

phrases:
  tiers_included: '## Dynamic Context'
  tiers_content: "### {key} ({path})\n\n{text}"
  tiers_references: "## Known Threads\n\nNot loaded. Read one at its path, or call promote_thread to keep it loaded.\n"
  tiers_reference: '- {key}: {summary} ({path})'
  tiers_bare_reference: '- {key} ({path})'
  tiers_demoted: '{reference} [demoted to reference: no room in the memory budget, so read it yourself]'
  tiers_unlisted: '[{count} more did not fit the memory budget; they are listed in {file}]'
  tiers_broken: '[stillroom: {file} has an error, so this memory may be incomplete or out of date. Line {line}: {message}]'
  tiers_promoted: "[{key} is now included, from {path}]\n\n{text}"
  tiers_promoted_over: "[{key} is set to include, but does not fit the memory budget and stays a reference to {path}]\n\n{text}"
  tiers_cut: '[stillroom: cut to the memory budget; read the file from line {line} for the rest]'

agent_tools:
  - id: promote_thread
    description: Load one of the Known Threads now, and keep it loaded.
    parameters:
      key: Its name in the list.
