from stillroom import spec
from stillroom.spec import array, flag, integer, mapping, number, pattern, record, text

SETTINGS = {
    "cache": record(
        "The provider's prompt cache. Prices are multiples of the plain input price.",
        read_price=number("The price of a token that is read from the cache.", 0, 10),
        write_price=number("The price of any other token.", 0, 10),
        lifetime_seconds=number("How long the cache outlives a request.", 0, 1_000_000),
        lookback=integer("How many blocks before a cache mark Anthropic still finds an earlier request.", 1, 1_000_000),
    ),
    "history": record(
        "How `assemble` rewrites messages.",
        payback_calls=number("A compaction must earn back its re-caching within so many requests.", 0, 1000),
        lasting_share=number("How much re-caching dialogue and records counts there, as they then stay cached.", 0, 1),
        calls_ahead=number("In a young conversation, so many more calls are expected for each one made.", 0, 1000),
        risk=number("The share by which compacting may make a conversation dearer, should it end at once.", 0, 100),
        sure_calls=number(
            "A compaction that earns its cost back within so many requests is made whatever the risk.", 0
        ),
        min_tokens=integer("A conversation of fewer tokens is compacted only if the window forces it.", 0),
        min_saving=number(
            "The share of the messages' tokens that a compaction must remove, unless it is forced.", 0, 1
        ),
        min_saving_tokens=integer("The tokens that a compaction must remove, unless it is forced.", 0),
        min_saving_in_thought=integer("The tokens that it must remove if it costs the model this turn's thinking.", 0),
        steps_at_once=integer("For every so many steps in view, a compaction is weighed one round less often.", 1),
        unseen_tokens=integer("The assumed size of an Anthropic system prompt, which a cache miss rewrites too.", 0),
        fill=number("The share of the token budget that a forced compaction aims to stay under.", 0.1, 1),
        steps_share=number("The share of the token budget that tool steps keep while old replies are cut.", 0, 1),
        overflow_share=number("After a provider's overflow, the share of the last size that may be sent.", 0.1, 1),
        long_reply_tokens=integer("When the window forces it, old replies are first shortened to this size.", 60),
        message_max_tokens=integer(
            "Before any of the user's messages goes, old ones are cut to this size.", 100, 1_000_000
        ),
        squeezed_tokens=integer("The smallest size to which an output, a question or a request is cut.", 30, 100_000),
        min_notes_tokens=integer("The capsule's size where the token budget allows no more.", 30, 4000),
        message_tokens=integer("What a message counts as beyond its content.", 0, 100),
        bound_thinking=flag("Whether the provider ties a signed thinking block to everything before it."),
        sessions_in_memory=integer("How many conversations are kept ready; others are read from the store.", 1, 10_000),
        never_retired=spec.condition("The results that stay for as long as the user's words do."),
        reminders=pattern(
            "The start of a system message that matters only for the moment, and is retired like a step."
        ),
        worth=record(
            "What a call and its result are still worth, in tokens. They are retired once their size is more.",
            weights=mapping(
                "The worth of 1,000 tokens that are ten rounds old, by `read`, `write`, a tool family or `other`. "
                "Raise these to keep more in view, at a higher cost.",
                number("A number of tokens.", 0),
            ),
            powers=record(
                "How quickly the worth changes. Ages count the model's turns.",
                size=number("The worth grows with this power of the step's size.", 0, 2),
                age=number("The worth falls with this power of the step's age.", 0, 10),
                turns=number("The worth falls with this power of the times that the user has spoken since.", 0, 10),
                in_use=number("The worth grows with this power of how fresh the last mention of its file is.", 0, 10),
                uses=number("The worth falls with this power of the number of steps on the same file.", 0, 10),
            ),
            milestones=mapping(
                "Calls that end a task when they succeed.",
                record(
                    "A kind of call.",
                    required=["when", "by"],
                    when=spec.condition("The call."),
                    by=number("What is left of the worth of the steps before it.", 0, 1),
                ),
            ),
            replaced=number("What is left of a step's worth once its file has been written anew.", 0, 1),
            task_list=number("The worth of the latest call that keeps the task list, as a multiple of its size.", 0),
            max_age=integer("An older step has no worth.", 1, 100_000),
        ),
        records=record(
            "The lines that stand for retired steps.",
            call_chars=integer("A longer command or list of arguments is shown by its two ends.", 10, 100_000),
            purpose_args=array("Arguments in which a call says what its command is for.", text("A name.")),
            reasoning_tokens=integer("Reasoning beside a call that is over twice this size is cut to it.", 10),
            refusal_chars=integer(
                "Up to this length, a failure without an exit code is quoted whole: it may be the user's refusal.", 0
            ),
            quote_chars=integer("The longest quotation from any other output.", 10, 10_000),
            tokens=integer("The estimated size of a record or a marker, beside what it quotes of its call.", 1, 1000),
            frame=pattern("What a host puts around an output. A record neither counts nor quotes it."),
            alarm=pattern("A line that tells of a failure. Unless a command exited with 0, its last is quoted."),
            alarm_lines=integer("It is looked for in so many lines at the end of the output.", 1),
            only_counted=array("Kinds of step whose first line says little, and is not quoted.", text("A family.")),
            head_share=number("The share of a shortened message that is taken from its start.", 0, 1),
        ),
        echoes=record(
            "A read or an edit's echo that repeats lines of its file which are still in view points at them instead.",
            min_lines=integer("The shortest run of lines that counts as a repeat.", 3, 1_000_000),
            min_saving=integer("The tokens that a pointer must save.", 0),
            gutter=pattern("The line number that a tool puts before a file's line."),
        ),
    ),
}

RETIRED = {
    "history.views": None,
    "history.index": None,
    "history.media_tokens": "media.other_tokens",
    "history.working_set.budget_share": "history.steps_share",
    "history.working_set.max_age": "history.worth.max_age",
    "history.working_set.line_prefix": "history.echoes.gutter",
    **dict.fromkeys(
        f"history.working_set.{name}"
        for name in (
            "max_tokens",
            "idle_age",
            "age_power",
            "idle_power",
            "size_power",
            "past_turn_weight",
            "read_weight",
            "min_worth",
        )
    ),
}
