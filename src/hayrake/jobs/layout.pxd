from hayrake.base.types cimport Size, i32, i64

cdef extern from "<string.h>" nogil:
    void *memrchr(const void *text, int value, Size size)

cdef extern from "<fcntl.h>" nogil:
    enum: AT_FDCWD
    int openat(int directory, const char *name, int flags)

cdef enum:
    NEWLINE = 10
    RETURN = 13
    # Results and output are passed on at this size, which bounds memory however dense the matches are.
    FLUSH_SIZE = 524288

cdef enum:  # the kinds of Entry
    BEGIN  # of an input, whose name is the text
    FAILED  # the text says why; the number is 1 if the input could not even be opened
    ADVANCE  # all is said about the `number` lines before `offset`
    SEQUENCE  # the FASTA or FASTQ record named by the text begins at `offset`
    CANDIDATES  # spans, with as much of the text around them as was asked for
    TALLIES  # spans, whose `start` is how often the pattern occurred
    SELECTED  # a line to print, or a run of them
    CONTEXT  # a line that may be printed beside those
    GARBLED_SELECTED  # the same two, for a line that is not valid UTF-8
    GARBLED_CONTEXT
    COUNTED  # `number` lines were selected, and none is to be printed
    BINARY  # the rest of the input is binary

cdef enum:  # the text that comes with candidates
    NO_EXCERPT
    MATCH_EXCERPT
    LINE_EXCERPT

# A result is a series of these. Each is followed by its spans, then by its text, padded to a multiple of eight bytes.
ctypedef struct Entry:
    i32 kind
    i32 spans
    i64 size  # of the text
    i64 offset  # of the text, in its input
    i64 number  # for text: how many lines lie between it and the last ADVANCE

ctypedef struct Stretch:
    Size start, stop
