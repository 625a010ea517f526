"""The semantics of inexact search, spelled out by dynamic programming. It shares no code with the library."""

from itertools import accumulate

from oracle import fold, passes_word_test

BASES = {"A": "A", "C": "C", "G": "G", "T": "T", "U": "T", "R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT"}
BASES |= {"M": "AC", "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT"}
BASES = {case(code): frozenset(bases) for code, bases in BASES.items() for case in (str.upper, str.lower)}
PAIRS = {"A": "T", "C": "G", "G": "C", "T": "A"}


def distances_from(rows, text, start, limit):
    """The edit distance between the rows and `text[start:end]`, for each end in reach. A row is a set of characters."""
    column = range(len(rows) + 1)
    for end in range(start + 1, len(text) + 1):
        previous, column = column, [end - start]
        for at, row in enumerate(rows):
            column.append(min(previous[at] + (text[end - 1] not in row), previous[at + 1] + 1, column[at] + 1))
        if min(column) > limit:
            return
        yield end, column[-1]


def within_edits(rows, text, limit, passes):
    near = [(s, e, d) for s in range(len(text)) for e, d in distances_from(rows, text, s, limit) if d <= limit]
    reported = []
    for level in range(limit + 1):
        taken = {at for start, end, _ in reported for at in range(start, end)}
        free = [(s, e) for s, e, d in near if d == level and passes(s, e) and taken.isdisjoint(range(s, e))]
        reported += [(s, e, level) for s, e in free if not any(a <= s and e <= b and (a, b) != (s, e) for a, b in free)]
    return reported


def within_mismatches(rows, text, limit, passes):
    for start in range(len(text) - len(rows) + 1):
        distance = sum(text[start + at] not in row for at, row in enumerate(rows))
        if distance <= limit and passes(start, start + len(rows)):
            yield start, start + len(rows), distance


def select(matches, kind):
    if kind == "overlapping":
        return sorted(matches, key=lambda m: (*m[:3], m[4]))
    preference = {
        "leftmost-longest": lambda m: (m[3], -m[1], m[2], m[4]),
        "leftmost-first": lambda m: (m[3], m[2], m[4]),
        "earliest-end": lambda m: (m[3], m[1], m[2], m[4]),
    }[kind]
    winners = {match[0]: match for match in sorted(matches, key=preference, reverse=True)}
    chosen = []
    for match in sorted(winners.values(), key=lambda m: (m[1], m[0]) if kind == "earliest-end" else m[0]):
        if not chosen or match[0] >= chosen[-1][1]:
            chosen.append(match)
    return chosen


def find_all(
    patterns,
    haystack,
    kind="overlapping",
    ignore_case=False,
    whole_words=False,
    word_rule="text",
    extra_word_chars="",
    wildcard=None,
    max_mismatches=0,
    max_edits=0,
    dna=False,
    both_strands=False,
):
    """Each match as (start, end, pattern id, distance, strand)."""
    unicode = all(isinstance(pattern, str) for pattern in patterns)
    if not unicode:
        patterns, text = [pattern.decode("latin-1") for pattern in patterns], haystack.decode("latin-1")
    else:
        text = haystack if isinstance(haystack, str) else haystack.decode("utf-8", "surrogateescape")
    alphabet = set(text)

    def normal(character):
        return fold(character) if ignore_case and (unicode or character.isascii()) else character

    def row_for(character, strand):
        if character == wildcard:
            return alphabet
        if not dna:
            return {other for other in alphabet if normal(other) == normal(character)}
        bases = BASES[character] if strand == "+" else {PAIRS[base] for base in BASES[character]}
        return {code for code in BASES if BASES[code] <= bases}

    def passes(start, end):
        return not whole_words or passes_word_test(text, start, end, word_rule, extra_word_chars, unicode)

    search = within_edits if max_edits else within_mismatches
    matches = []
    for pattern_id, pattern in enumerate(patterns):
        for strand in "+-" if both_strands else "+":
            rows = [row_for(character, strand) for character in (pattern if strand == "+" else pattern[::-1])]
            found = search(rows, text, max_edits or max_mismatches, passes)
            matches += [(start, end, pattern_id, distance, strand) for start, end, distance in found]
    offsets = range(len(text) + 1)
    if unicode and not isinstance(haystack, str):
        offsets = list(accumulate((len(c.encode("utf-8", "surrogateescape")) for c in text), initial=0))
    return [(offsets[start], offsets[end], *rest) for start, end, *rest in select(matches, kind)]
