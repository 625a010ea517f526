"""`LineRules`: which lines grep selects, and what its printer needs to know about them."""

UNLIMITED = 1 << 62
# grep takes a FASTA or FASTQ record as one line, in which this stands for the line breaks.
FIELD_BREAK = b"\x1f"


class LineRules:
    """Plain values, so that they can be sent to other ranks."""

    invert = False
    whole_line = False
    trims_lines = False  # for `whole_line`: a line's BOM and CR do not count, just as in a list of patterns
    has_empty_pattern = False
    terminator = ord("\n")
    binary_files = "binary"  # or "text" or "without-match", as in grep
    field_break = 0  # or FIELD_BREAK, if lines may be records
    before = after = 0  # lines of context
    prints = True  # or else lines are only counted
    prints_text = False  # or else only the matches in it
    prints_runs = False  # the printer treats all lines alike, so neighbours may come as one
    needs_matches = False
    numbers_lines = False
    enough = UNLIMITED  # selected lines, after which the rest of an input cannot matter
