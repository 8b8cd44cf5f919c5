from stillroom.spec import integer, number, record

SETTINGS = {
    "capsule": record(
        "The notes that stand for old messages.",
        min_messages=integer("A shorter history gets no capsule.", 1, 10_000),
        keep_recent_messages=integer("How many of the latest messages stay as they are.", 1, 200),
        max_tokens=integer("The capsule's size.", 120, 4000),
        token_ratio=number("The largest share of a known token budget that the capsule may take.", 0.01, 0.5),
        min_compress_tokens=integer("A history with fewer tokens gets no capsule.", 0, 1_000_000),
    )
}
