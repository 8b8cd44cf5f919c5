from stillroom import spec
from stillroom.spec import array, choice, flag, number, pattern, record, some, text

SETTINGS = {
    "redact": record(
        "Keeping secrets out of results, capsules, the store and the statistics.",
        enabled=flag("The switch for all redaction."),
        allow=some(pattern("A value in which this regex is found is no secret, whichever entry found it.")),
    )
}

ENTRIES = {
    "redactions": spec.entries(
        "Kinds of secret. All of them apply.",
        required=["match"],
        match=pattern("Finds secrets in a line without its colours: each capture of `secret`, or else the match."),
        keywords=some(text("Only lines with one of these words are searched. By default they come from the regex.")),
        anchored=flag("Try the regex only where one of `keywords` starts, which is much faster than searching."),
        multiline=flag("Whether a match may span lines."),
        entropy=number("The least entropy of the value, in bits per character.", 0, 8),
        checksum=choice("A check that the value's digits must pass.", "luhn"),
        allow=some(pattern("A value in which this regex is found is no secret.")),
        tests=array(
            "Examples.",
            record(
                "An example.",
                required=["input"],
                name=text("What the test shows."),
                input=some(text("The text. A list is joined, so that the policy itself holds no whole token.")),
                matches=flag("False for a near miss, which must stay as it is."),
                keeps=some(text("Text that must remain.")),
                drops=some(text("Text that must be gone.")),
            ),
        ),
    )
}
