from stillroom.spec import array, integer, number, pattern, record, text

SETTINGS = {
    "replay": record(
        "What `stillroom replay` measures. When it compares two policies, the first one's values measure both.",
        max_mb=number("The largest transcript file.", 0.001, 2048),
        listed_outputs=integer("How many outputs without a specific rule are listed.", 0, 10_000),
        fact=pattern("A name, id or link. One that a call takes from the history should still be in view."),
        edits=record(
            "The text that an edit quotes from a file, and so needs in view.",
            args=array("Arguments, at any depth, that hold the text to replace.", text("An argument's name.")),
            patch=pattern("Found in an argument that is a patch."),
            patch_line=pattern("A line that a patch quotes; the regex's one group is its text.") | {"maxGroups": 1},
            min_chars=integer("A shorter line is too common to tell anything.", 1, 1000),
        ),
    )
}
