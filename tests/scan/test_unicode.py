"""Case folding and word characters, over all of Unicode."""

import string
import sys
import unicodedata
from collections import defaultdict

import oracle
import pytest

from hayrake import Matcher

CHARACTERS = [
    chr(code) for code in range(sys.maxunicode + 1) if unicodedata.category(chr(code)) not in ("Cn", "Co", "Cs")
]
CASED = [character for character in CHARACTERS if len({character, character.lower(), character.upper()}) > 1]


@pytest.mark.parametrize("encode", [str, str.encode])
def test_every_cased_character_matches_exactly_its_class(encode):
    classes = defaultdict(set)
    for character in CASED:
        classes[oracle.fold(character)].add(character)
    haystack = encode("".join(CHARACTERS))
    found = defaultdict(set)
    for start, end, pattern in Matcher(CASED, ignore_case=True).find_all(haystack):
        found[CASED[pattern]].add(haystack[start:end])
    assert found == {character: set(map(encode, classes[oracle.fold(character)])) for character in CASED}


def test_ascii_patterns_match_every_character_that_folds_to_them():
    haystack = "".join(CHARACTERS)
    matcher = Matcher(list(string.ascii_lowercase), ignore_case=True)
    expected = [character for character in CHARACTERS if oracle.fold(character).isascii() and character.isalpha()]
    assert [haystack[match.start] for match in matcher.find_all(haystack)] == expected


@pytest.mark.parametrize("ignore_case", [False, True])
def test_word_characters(ignore_case):
    matcher = Matcher(["\0\1"], whole_words=True, word_rule="strict", ignore_case=ignore_case)
    blocked = [
        unicodedata.category(character).startswith(("L", "M", "Nd")) or character == "_" for character in CHARACTERS
    ]
    for template in ("\0\1{} ", "{}\0\1 "):
        found = {start // 4 for start in matcher.find_all("".join(map(template.format, CHARACTERS))).starts}
        assert [index not in found for index in range(len(CHARACTERS))] == blocked


def test_letters_of_scripts_without_spaces_never_block_the_text_rule():
    letters = [character for character in CHARACTERS if character.isalpha() and oracle.is_unspaced(character)]
    assert Matcher(["x"], whole_words=True).count("x".join(letters)) == len(letters) - 1


@pytest.mark.parametrize(
    ("rule", "pattern", "haystack", "found"),
    [
        ("text", "上海", "去上海了", True),
        ("text", "Python", "我用Python写", True),
        ("strict", "Python", "我用Python写", False),
        ("text", "cafe", "cafe\u0301", False),
        ("indicator", "evil.com", "www.evil.com.", True),
        ("indicator", "evil.com", "not-evil.com", False),
        ("indicator", "evil.com", "evil.com.au", False),
        ("indicator", "10.0.0.1", "10.0.0.12", False),
    ],
)
def test_word_rules(rule, pattern, haystack, found):
    matcher = Matcher([pattern], whole_words=True, word_rule=rule)
    assert matcher.contains(haystack) is matcher.contains(haystack.encode()) is found


@pytest.mark.parametrize(
    "filler", ["\x7f", "\x80", "\xff", "\u07ff", "\u0800", "\ud800", "\uffff", "\U00010000", "\U0010ffff"]
)
def test_offsets_in_a_str_of_each_width(filler):
    matcher = Matcher([f"{filler}\0x"])
    for length in [*range(1, 70), 32767, 32768, 100_000]:
        assert matcher.find_all(filler * length + "\0x").tolist() == [(length - 1, length + 2, 0)]
