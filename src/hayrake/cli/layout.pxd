cdef enum:
    # No byte of a cell takes more room than this.
    MOST_GROWTH = 6

cdef enum:  # the fields of a table, in the order of `table.FIELDS`
    FILE_FIELD
    RECORD_FIELD
    LINE_FIELD
    START_FIELD
    END_FIELD
    PATTERN_FIELD
    LABEL_FIELD
    MATCH_FIELD
    TEXT_FIELD
    DISTANCE_FIELD
    STRAND_FIELD
    COUNT_FIELD

cdef enum:  # what grep colours, in the order of `lines.COLOURED`
    SELECTED_MATCH_COLOUR
    CONTEXT_MATCH_COLOUR
    NAME_COLOUR
    NUMBER_COLOUR
    OFFSET_COLOUR
    SEPARATOR_COLOUR
