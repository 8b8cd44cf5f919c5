from stillroom.spec import array, integer, number, pattern, record

SETTINGS = {
    "files": record(
        "How a file that a tool has read is recognised.",
        gutters=array(
            "The line numbers that hosts put before lines.",
            pattern("A gutter, with a group `number`.") | {"namedGroup": "number"},
        ),
        gutter_share=number("The share of the first lines whose numbers must count up by one.", 0, 1),
    ),
    "names": record(
        "The lists of names that a view gives for omitted lines.",
        match=pattern("A name, path or address that is worth listing. It holds no line break.") | {"minLength": 1},
        definition_weight=number("How many mentions a definition is worth.", 0, 1000),
        length_power=number("Names are ranked by the scores of their lines over their length to this power.", 0, 4),
        scan_chars=integer("How much of the best-scoring text is searched for names.", 1),
        path_chars=integer("A longer path is listed by its last part.", 1),
        reserve_tokens=integer("The part of a budget that is set aside before the lists get their share.", 0),
    ),
}
