from stillroom.spec import integer, number, record

SETTINGS = {
    "unusual": record(
        "What the step `unusual` finds. It also goes by the settings for rare values and outliers in `data`.",
        neighbours=integer("A line is compared with about so many lines around it.", 8),
        calm_lines=integer("A line stands out fully if no other does within a stretch of so many lines.", 1),
        block_lines=integer("A line is new if none opens like it in the neighbouring blocks of this size.", 1, 1000),
        calm_blocks=integer("It stands out if so many blocks around its own, on both sides, have no new line.", 2),
        damping=number("A strength falls with the number of rivals, and with a lack of calm, to this power.", 0, 2),
        words_compared=integer("Lines are compared by so many of their first words, and by their ends.", 1),
        uniform_share=number("A text is uniform if this share of its lines start, or end, in a few ways.", 0, 1),
        uniform_ways=integer("How many ways are a few.", 1),
        least_marks=integer("In a text that is not uniform, so much punctuation tells a kind of line.", 0),
        own_kind_share=number("A shape with this share of the lines is compared apart from all others.", 0, 1),
        message_lines=integer("Odd lines within so many lines of each other are one message.", 0),
        rival_share=number("An odd line stands out less near one with this share of its strength.", 0, 10),
        copies_power=number("An odd line's strength is divided by the number of its copies, to this power.", 0, 2),
        most_in_mixed=integer("With `least_share`, no more lines stand out in a text that is not uniform.", 0),
        short_chars=integer("A longer line stands out less.", 1),
        long_power=number("Its strength is divided by how many times longer it is, to this power.", 0, 10),
        rare_contrast=number("A word or number is rare only if every common one occurs so many times as often.", 1),
        extreme_strength=number("The share of the weight that a column's largest and smallest values gain.", 0, 1),
    )
}
