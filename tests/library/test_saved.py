import copy
import json
import os
import pickle
import random
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from support import options, searches

from hayrake import Matcher, saved
from hayrake.simd.cpu import supported

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "small.hayrake"
    Matcher(["he", "she", "hers"], labels=["a", "b", "c"], ignore_case=True).save(path)
    return path


@pytest.fixture(scope="module")
def large_matcher():
    rng = random.Random(1)
    return Matcher([b"needle", *(rng.randbytes(40) for _ in range(80_000))])


@pytest.fixture
def large(tmp_path, large_matcher):
    path = tmp_path / "large.hayrake"
    large_matcher.save(path)
    assert path.stat().st_size >= saved.LEAST_MAPPED_SIZE
    return path


def same(one, other):
    return (one.patterns, one.labels, vars(one._options)) == (other.patterns, other.labels, vars(other._options))


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", f"import sys; from hayrake import Matcher\n{code}", *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout


def rewritten(data, change=lambda index, body: None, version=1):
    """The file with its index or sections changed and its checksums made right, by the documented layout alone."""
    index_size = int.from_bytes(data[24:32], "little")
    index, body = json.loads(data[40 : 40 + index_size]), bytearray(data[(40 + index_size + 63) // 64 * 64 :])
    change(index, body)
    text = json.dumps(index).encode()
    rest = text + b" " * (-(40 + len(text)) % 64) + body
    numbers = [(version, 4), (40 + len(rest), 8), (len(text), 8), (zlib.crc32(rest), 4)]
    fields = data[:12] + b"".join(number.to_bytes(size, "little") for number, size in numbers)
    return fields + zlib.crc32(fields).to_bytes(4, "little") + rest


@given(search=searches(), options=options)
def test_saving_and_pickling_change_nothing(tmp_path, algorithm, search, options):
    patterns, haystack = search
    matcher = Matcher(patterns, labels=[f"é{n}" * n for n in range(len(patterns))], algorithm=algorithm, **options)
    path = tmp_path / "saved"
    path.write_bytes(b"".join(saved.serialise(matcher, True)))  # what `save` writes, less the wait for the disk
    for twin in (Matcher.load(path), pickle.loads(pickle.dumps(matcher))):
        assert same(twin, matcher)
        assert twin.find_all(haystack) == matcher.find_all(haystack)


def test_awkward_strings_and_options_survive(tmp_path):
    for matcher in (
        Matcher(["\ud800", "\0", "\U0010ffff"], labels=["", "\udc80", '"\n'], extra_word_chars="\udfff", threads=3),
        Matcher([b"\xff\0"], whole_words=True, extra_word_chars=b"\xfe\0"),
        Matcher([], labels=[]),
    ):
        matcher.save(str(tmp_path / "saved"))
        assert same(Matcher.load(os.fsencode(tmp_path / "saved")), matcher)


def test_version_1_opens_for_ever():
    text = Matcher.load(FIXTURES / "text-v1.hayrake")
    assert (text.patterns, text.labels) == (("he", "she", "hers", "Straße", "上海"), ("1", "2", "3", "vier", "五"))
    assert text._options.changed() == {
        "kind": "leftmost-longest",
        "ignore_case": True,
        "whole_words": True,
        "extra_word_chars": "§",
    }
    assert text.find_all("HERS ushers he§ STRAẞE 去上海了").tolist() == [(0, 4, 2), (16, 22, 3), (24, 26, 4)]
    binary = pickle.loads((FIXTURES / "binary-v1.pickle").read_bytes())
    assert (binary.patterns, binary.labels) == ((b"\0\xff", b"MZ"), None)
    assert binary.find_all(b"MZ \0\xff MZ\xfe").tolist() == [(0, 2, 1), (3, 5, 0)]


def test_a_large_file_is_mapped_until_the_matcher_goes(large, large_matcher):
    matcher = Matcher.load(large)
    assert str(large) in Path("/proc/self/maps").read_text()
    assert matcher.explain() == large_matcher.explain()
    assert matcher.find_all(b"a needle").tolist() == [(2, 8, 0)]
    descriptors = len(os.listdir("/proc/self/fd"))
    del matcher
    assert str(large) not in Path("/proc/self/maps").read_text()
    assert len(os.listdir("/proc/self/fd")) < descriptors


def test_tables_from_another_build_are_ignored(small):
    def spoil(index, body):
        index["cache"]["fingerprint"] = "another"
        for start, size in index["cache"]["tables"].values():
            body[start : start + size] = b"\xff" * size

    small.write_bytes(rewritten(small.read_bytes(), spoil))
    assert Matcher.load(small).count("USHERS") == 3


@pytest.mark.parametrize("instruction_set", supported())
def test_every_instruction_set_opens_the_file(small, instruction_set):
    assert python("print(Matcher.load(sys.argv[1]).count('USHERS'))", small, HAYRAKE_SIMD=instruction_set) == b"3\n"


def test_a_pickle_is_deterministic_and_has_no_tables(large, large_matcher):
    code = "import pickle; sys.stdout.buffer.write(pickle.dumps(Matcher(['b', 'a'], labels=['x', 'y'], threads=1)))"
    assert python(code, PYTHONHASHSEED="1") == python(code, PYTHONHASHSEED="2", HAYRAKE_SIMD="portable")
    assert pickle.dumps(Matcher.load(large)) == pickle.dumps(large_matcher)
    assert len(pickle.dumps(large_matcher)) < 80_000 * (40 + 8) + 2000


class Named(Matcher):
    pass


def test_copies_and_subclasses(small):
    matcher = Named.load(small)
    matcher.name = "mine"
    assert copy.copy(matcher) is copy.deepcopy(matcher) is matcher
    twin = pickle.loads(pickle.dumps(matcher))
    assert (type(twin), twin.name) == (Named, "mine")


def test_every_truncation_is_named(small):
    for size in reversed(range(small.stat().st_size)):
        os.truncate(small, size)
        with pytest.raises(ValueError, match=r"small\.hayrake is .*truncated"):
            Matcher.load(small)


def test_a_flipped_bit_anywhere_is_named(small):
    data = small.read_bytes()
    with small.open("r+b", buffering=0) as file:
        for place, byte in enumerate(data):
            for bit in range(8) if place < 40 else [place % 8]:
                os.pwrite(file.fileno(), bytes([byte ^ 1 << bit]), place)
                with pytest.raises(ValueError, match=r"small\.hayrake is damaged"):
                    Matcher.load(small)
            os.pwrite(file.fileno(), bytes([byte]), place)


def test_damage_to_a_mapped_file_is_named(large):
    data = large.read_bytes()
    for spoiled, message in [(data[:-1], "truncated"), (data + b"\n", "damaged"), (data[:-1] + b"\1", "damaged")]:
        large.write_bytes(spoiled)
        with pytest.raises(ValueError, match=message):
            Matcher.load(large)


def test_files_from_a_newer_release_are_named(small):
    data = small.read_bytes()
    small.write_bytes(rewritten(data, version=2))
    with pytest.raises(ValueError, match=r"newer format \(version 2\)"):
        Matcher.load(small)
    small.write_bytes(rewritten(data, lambda index, body: index["options"].update(phonetic=True)))
    with pytest.raises(ValueError, match=r"'phonetic'.* newer"):
        Matcher.load(small)


@pytest.mark.parametrize(
    "change",
    [
        lambda index, body: index.pop("patterns"),
        lambda index, body: index.update(options=[]),
        lambda index, body: index["options"].update(kind="sideways"),
        lambda index, body: index["options"].update(extra_word_chars=[300]),
        lambda index, body: index["patterns"].update(text=[0, 1 << 70]),
        lambda index, body: index["patterns"].update(text=[-64, 9]),
        lambda index, body: index["patterns"].update(text=[0, 3]),
        lambda index, body: index["patterns"].update(offsets=[0, 0]),
        lambda index, body: index["labels"].update(unicode=False),
        lambda index, body: body.__setitem__(index["patterns"]["offsets"][0] + 15, 0x7F),
        lambda index, body: (index.pop("cache"), body.__setitem__(0, 0xFF)),
    ],
)
def test_nonsense_under_a_right_checksum_is_damage(small, change):
    small.write_bytes(rewritten(small.read_bytes(), change))
    with pytest.raises(ValueError, match="is damaged"):
        Matcher.load(small)


@pytest.mark.parametrize("start", [b"", b"x", b"he\nshe\n", b"\x89PNG\r\n\x1a\n", pickle.dumps(["he"])])
@pytest.mark.parametrize("huge", [False, True])
def test_other_files_are_refused_unread(tmp_path, start, huge):
    path = tmp_path / "other"
    path.write_bytes(start)
    os.truncate(path, 200 << 30 if huge else len(start))
    with pytest.raises(ValueError, match="other is not a saved matcher"):
        Matcher.load(path)
    path.unlink()


def test_paths_that_are_no_files(tmp_path):
    for path, error in [("/dev/zero", ValueError), (tmp_path, IsADirectoryError), (tmp_path / "no", FileNotFoundError)]:
        with pytest.raises(error):
            Matcher.load(path)
    for call in (Matcher.load, Matcher(["a"]).save):
        with pytest.raises(TypeError, match="not int"):
            call(1)


def test_a_matcher_goes_through_a_fifo(tmp_path, large_matcher):
    os.mkfifo(tmp_path / "fifo")
    writer = threading.Thread(target=large_matcher.save, args=[tmp_path / "fifo"])
    writer.start()
    assert Matcher.load(tmp_path / "fifo").count(b"needle") == 1
    writer.join()


def test_saving_over_a_file_in_use_harms_nobody(large):
    matcher = Matcher.load(large)
    os.utime(large, (0, 0))
    matcher.save(large)
    Matcher([b"other"]).save(large)
    assert (matcher.count(b"needle"), Matcher.load(large).count(b"needle")) == (1, 0)


def test_overwriting_a_small_file_harms_nobody(small):
    matcher = Matcher.load(small)
    small.write_bytes(b"")
    assert matcher.count("ushers") == 3


@pytest.mark.parametrize("keep_size", [False, True])
def test_overwriting_a_mapped_file_is_an_error_and_no_crash(large, keep_size):
    os.utime(large, (0, 0))
    matcher = Matcher.load(large)
    stream, lazy = matcher.stream(), matcher.find_iter(b"needle" * 1000)
    stream.feed(b"need")
    large.write_bytes(bytes(large.stat().st_size if keep_size else 0))
    for call in (
        lambda: matcher.count(b"needle"),
        lambda: matcher.replace(b"needle", b""),
        lambda: matcher.patterns,
        lambda: repr(matcher),
        lambda: pickle.dumps(matcher),
        lambda: next(lazy),
        lambda: stream.feed(b"le"),
        stream.close,
    ):
        with pytest.raises(ValueError, match=r"large\.hayrake was overwritten"):
            call()


def test_a_call_gives_no_answer_if_its_file_was_overwritten_meanwhile(large):
    os.utime(large, (0, 0))

    def overwrite(match, text):
        with large.open("r+b") as file:
            file.write(b"?")
        return text

    with pytest.raises(ValueError, match="was overwritten"):
        Matcher.load(large).replace(b"needle", overwrite)


def test_a_failed_save_leaves_the_old_file(small):
    before = small.read_bytes()
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))\n"
    with pytest.raises(subprocess.CalledProcessError) as raised:
        python(limit + "Matcher(['new']).save(sys.argv[1])", small)
    assert b"File too large" in raised.value.stderr
    assert (small.read_bytes(), list(small.parent.iterdir())) == (before, [small])


@pytest.mark.parametrize(
    ("patterns", "options"),
    [
        (["41 ?? 47", "54"], {"hex": True}),
        ([b"A\xffG"], {"wildcard": b"\xff"}),
        (["GATTACA", "ACGT"], {"max_edits": 1, "ignore_case": True}),
        (["AAC", "GAT"], {"dna": True, "both_strands": True}),
        (["GRATYC" * 4, "ACGTN"], {"dna": True, "both_strands": True, "max_mismatches": 1}),
    ],
)
def test_inexact_matchers_survive(tmp_path, patterns, options):
    matcher, haystack = Matcher(patterns, **options), b"ACGTTGAATTCGATACAACG" * 9
    matcher.save(tmp_path / "saved")
    for twin in (Matcher.load(tmp_path / "saved"), pickle.loads(pickle.dumps(matcher))):
        assert same(twin, matcher)
        assert twin.find_all(haystack) == matcher.find_all(haystack) != matcher.find_all(b"")


def test_a_file_holds_no_stray_memory(tmp_path):
    code = "Matcher([str(n**3) for n in range(3000)] + ['É', 'x' * 99], ignore_case=True).save(sys.argv[1])"
    for filler in ("85", "170"):
        python(code, tmp_path / filler, MALLOC_PERTURB_=filler)
    assert (tmp_path / "85").read_bytes() == (tmp_path / "170").read_bytes()
