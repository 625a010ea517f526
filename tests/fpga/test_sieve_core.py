import random
from array import array
from functools import partial

import numpy as np
import pytest
from fpga.cases import NEIGHBOURS, occurrences, slid, stalls, text_around, word

from hayrake import Matcher
from hayrake.fpga import Confirmer, SieveCore, simulate
from hayrake.fpga.circuits.sieve import PIECE_LENGTHS, choose_pieces, table_addresses
from hayrake.fpga.testbench import run_scanner

SMALL = SieveCore(address_bits=8)  # Quick to reload, and it gives false candidates.


def modelled_candidates(core, image, text):
    def passes(piece):
        return all(image[address] >> table & 1 for table, address in table_addresses(piece, core.address_bits))

    return [end for end in range(len(text) + 1) if any(passes(text[end - n : end]) for n in PIECE_LENGTHS if n <= end)]


def check(jobs, offered=1.0, accepted=1.0):
    """The candidates must be exactly the model's: confirming alone could hide a lost one behind its neighbour."""
    loads = [(SMALL.image(patterns), texts) for patterns, texts in jobs]
    frames = iter(run_scanner(SMALL.circuit(), loads, offers=stalls(1, offered), accepts=stalls(2, accepted)))
    for (patterns, texts), (image, _) in zip(jobs, loads, strict=True):
        for text in texts:
            candidates = [end for end, _ in next(frames).hits]
            assert candidates == modelled_candidates(SMALL, image, text), (patterns, text)
            assert Confirmer(patterns).confirm(text, candidates).tolist() == occurrences(patterns, text), (
                patterns,
                text,
            )


def test_every_alignment_of_every_piece_length_and_short_texts():
    patterns = [b"abcd", b"efghi", b"jklmno", b"pqrstuv", b"wxyz0123", b"a pattern of more than two beats' bytes"]
    texts = [text for pattern in patterns for text in slid(pattern, 17)]
    check([(patterns, [*texts, b"", b"abc", b"." * 14 + b"ab", b"cd"]), ([], [b"abcd"])])


@pytest.mark.parametrize(("offered", "accepted"), [(0.5, 0.9), (0.9, 0.3)])
def test_random_searches_with_stalls_on_both_streams(offered, accepted):
    rng = random.Random(offered)
    sets = [[word(rng, NEIGHBOURS + b"\0", 4, 12) for _ in range(count)] for count in (300, 3)]
    check([(patterns, [text_around(rng, patterns, 400) for _ in range(10)]) for patterns in sets], offered, accepted)


def test_it_stalls_rather_than_drop_a_candidate():
    check([([b"aaaa"], [b"a" * 2000])], accepted=0.1)


def test_four_thousand_patterns_at_full_size_and_full_rate():
    rng = random.Random(4000)
    letters = b"abcdefghijklmnopqrstuvwxyz"
    patterns = [word(rng, letters, 4, 12) for _ in range(4000)]
    text = b"".join(word(rng, letters, 100, 200) + pattern for pattern in rng.sample(patterns, 50))
    result = simulate(SieveCore(), patterns, text)
    assert result.matches == Matcher(patterns).find_all(text).tolist()
    assert 50 <= result.candidates < len(result.matches) + len(text) / 200
    assert result.cycles <= len(text) / 16 + 12


def test_a_piece_avoids_what_the_patterns_share():
    patterns = [b"https://" + name for name in (b"abcdefgh", b"ijklmnop", b"qrstuvwx")]
    assert all(piece.start >= 7 for piece in choose_pieces(patterns))


def test_the_host_searches_only_around_candidates():
    assert Confirmer([b"abcd"]).confirm(b"abcd....abcd", [12]).tolist() == [(8, 12, 0)]


@pytest.mark.parametrize("form", [iter, np.array, partial(np.array, dtype=np.uint32), partial(array, "q")])
def test_the_host_confirms_many_batches_of_candidates(form):
    rng = random.Random(1)
    patterns = [bytes(rng.choices(b"abc", k=length)) for length in (4, 5, 7, 8, 9, 30)]
    text = b"".join(rng.choice([*patterns, b"." * 90]) for _ in range(40_000))
    pieces = choose_pieces(patterns)
    expected = occurrences(patterns, text)
    candidates = sorted({0, len(text), *(start + pieces[pattern].stop for start, _, pattern in expected)})
    assert Confirmer(patterns).confirm(text, form(candidates)).tolist() == expected
    assert Confirmer(patterns).confirm(text, form([])).tolist() == []


@pytest.mark.parametrize("candidates", [[8, 4], [4, 9], [4, -1]])
def test_candidates_out_of_order_or_outside_the_text_are_refused(candidates):
    with pytest.raises(ValueError, match=f"candidate 1 is {candidates[1]}, but must be from {candidates[0]} to 8"):
        Confirmer([b"abcd"]).confirm(b"abcdabcd", candidates)
