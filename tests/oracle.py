"""The semantics of exact search, spelled out by brute force. It shares no code with the library."""

import string
import unicodedata

UNSPACED_NAMES = ("CJK ", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
ASCII_WORD = string.ascii_letters + string.digits + "_"


def fold(character):
    """Equal for two characters exactly when simple case folding makes them equal."""
    folded = character.casefold()
    return folded if len(folded) == 1 else character.lower() if len(character.lower()) == 1 else character


def is_unspaced(character):
    return unicodedata.name(character, "").startswith(UNSPACED_NAMES)


def passes_word_test(text, start, end, word_rule, extra_word_chars, unicode):
    extra = extra_word_chars + ("-" if word_rule == "indicator" else "")

    def is_word(at):
        if not 0 <= at < len(text):
            return False
        if text[at] in extra or text[at] in ASCII_WORD:
            return True
        return unicode and unicodedata.category(text[at]).startswith(("L", "M", "Nd"))

    def edge_passes(outside, inside):
        relaxed = unicode and word_rule == "text"
        return not is_word(outside) or (relaxed and (is_unspaced(text[outside]) or is_unspaced(text[inside])))

    if word_rule == "indicator" and text[end : end + 1] == "." and is_word(end + 1):
        return False
    return edge_passes(start - 1, start) and edge_passes(end, end - 1)


def select(occurrences, kind):
    if kind == "overlapping":
        return sorted(occurrences)
    preference = {
        "leftmost-longest": lambda m: (m[0], -m[1], m[2]),
        "leftmost-first": lambda m: (m[0], m[2]),
        "earliest-end": lambda m: (m[1], m[0], m[2]),
    }[kind]
    chosen = []
    for match in sorted(occurrences, key=preference):
        if not chosen or match[0] >= chosen[-1][1]:
            chosen.append(match)
    return chosen


def find_all(
    patterns, haystack, kind="overlapping", ignore_case=False, whole_words=False, word_rule="text", extra_word_chars=""
):
    unicode = all(isinstance(pattern, str) for pattern in patterns)
    if not unicode:
        patterns, text = [pattern.decode("latin-1") for pattern in patterns], haystack.decode("latin-1")
    else:
        text = haystack if isinstance(haystack, str) else haystack.decode("utf-8", "surrogateescape")

    def normal(value):
        return "".join(fold(c) if unicode or c.isascii() else c for c in value) if ignore_case else value

    searched = normal(text)
    occurrences = []
    for pattern_id, pattern in enumerate(map(normal, patterns)):
        start = searched.find(pattern)
        while start >= 0:
            end = start + len(pattern)
            if not whole_words or passes_word_test(text, start, end, word_rule, extra_word_chars, unicode):
                occurrences.append((start, end, pattern_id))
            start = searched.find(pattern, start + 1)
    matches = select(occurrences, kind)
    if not unicode or isinstance(haystack, str):
        return matches
    offsets = [0]
    for character in text:
        offsets.append(offsets[-1] + len(character.encode("utf-8", "surrogateescape")))
    return [(offsets[start], offsets[end], pattern_id) for start, end, pattern_id in matches]
