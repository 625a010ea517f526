"""`hayrake bench`: reads the patterns, the text and the settings to sweep, and hands them to `hayrake.bench`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from tqdm import tqdm

from hayrake.atomic import atomic_write
from hayrake.bench import data, report, sweep
from hayrake.cli.commands import ENCODING, MATCHING, PATTERNS
from hayrake.cli.console import UsageError, complain
from hayrake.cli.manual import add_flags, complete_with_files
from hayrake.cli.parsing import Flag, Settings, byte_size, natural
from hayrake.cli.recipe import Recipe, checked_options, given_options
from hayrake.cli.session import pattern_files, refuse_to_overwrite
from hayrake.jobs.decoding import Contents, Decoding, open_input
from hayrake.matcher import Matcher
from hayrake.options import ALGORITHMS, CLASSICAL_ALGORITHMS, MOST_PATTERNS, MOST_THREADS, default_threads
from hayrake.sources.files import as_file
from hayrake.sources.sequences import read_records, sequence_format

GENERATED_DICTIONARY_SIZES = [1, 100, 10_000]
GENERATED_TEXT_SIZE = 16 << 20
GENERATED_MATCH_RATIO = 0.01
MOST_TEXT_READ = 64 << 20
EPILOG = """Every combination of the values in the sweeps is timed. Patterns or a text that you do not give are
generated. The exit status is 0 if all runs agree, and else 2.

examples:
  hayrake bench --plot speeds.png
  hayrake bench -f indicators.txt server.log --csv speeds.csv
  hayrake bench --algorithms aho-corasick,head-body --dictionary-sizes 1000,50000 --match-ratios 0,8%,32%
  mpiexec -n 4 hayrake bench --mpi --algorithms aho-corasick,head-body --piece-sizes 256K,4M"""


def algorithm(text: str) -> str:
    if text not in ALGORITHMS:
        raise ValueError(f"among {', '.join(ALGORITHMS)}")
    return text


def up_to(most: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not 1 <= natural(text) <= most:
            raise ValueError(f"from 1 to {most:,}")
        return int(text)

    return convert


def number(text: str, most: float, meaning: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= most:
        raise ValueError(meaning)
    return value


def listed(usage: str, help: str, convert: Callable[[str], object]) -> Flag:
    def convert_all(text: str) -> list[object]:
        return list(dict.fromkeys(convert(item.strip()) for item in text.split(",")))

    return Flag(f"{usage} A,B", help, convert=convert_all)


GROUPS = {
    "sweeps": [
        listed("--algorithms", "(default: auto and every classical one that can take the options)", algorithm),
        listed("-j --threads", "(default: 1, 2, 4 and so on, up to every core)", up_to(MOST_THREADS)),
        listed("--dictionary-sizes", "how many of the patterns to use, chosen at random", up_to(MOST_PATTERNS)),
        listed("--text-sizes", "how much of the text to use, such as 1M,16M (default: up to 64M)", byte_size),
        listed("--chunk-sizes", "how much a thread takes at a time (default: as the search decides)", byte_size),
        listed(
            "--match-ratios",
            "rewrite the text so that this share of it lies in matches, such as 0,8%%,32%%",
            lambda text: number(text, 1, "from 0 to 1, or from 0% to 100%"),
        ),
        Flag(
            "--seconds NUM",
            "roughly how long to spend timing each row (default: 0.3)",
            convert=lambda text: number(text, 3600, "from 0 to 3600"),
        ),
    ],
    "cluster": [
        Flag("--mpi", "time searches of a temporary file by the ranks that mpiexec started, with one thread each"),
        listed("--ranks", "(default: 1, 2, 4 and so on, up to all of them)", up_to(1 << 20)),
        listed("--piece-sizes", "how much a rank takes at a time (default: as the search decides)", byte_size),
        Flag("--ship", "rank 0 sends the text, for hosts that do not share TMPDIR"),
    ],
    "output": [
        Flag("--csv FILE", "write the results here too"),
        Flag("--plot FILE", "draw them, as .png, .svg or .pdf; needs hayrake[plot]"),
        Flag("--no-progress", "show no progress bar on a terminal"),
    ],
    "patterns": [*PATTERNS, ENCODING],
    "matching": [flag for flag in MATCHING if flag.name not in ("algorithm", "threads")],
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION ...] [PATTERN | -e TEXT | -f LIST | --matcher SAVED] [FILE ...]"
    parser.epilog = EPILOG
    complete_with_files(parser.add_argument("FILE", nargs="*", help="the text, or - for standard input"))
    for title, flags in GROUPS.items():
        add_flags(parser.add_argument_group(title), flags)


def run(arguments: argparse.Namespace) -> int:
    settings = Settings.of(arguments, arguments.FILE)
    if not settings.mpi:
        if settings.ranks or settings.piece_sizes or settings.ship:
            raise UsageError("--ranks, --piece-sizes and --ship need --mpi, as in: mpiexec -n 4 hayrake bench --mpi")
        return measure(settings, sweep.time_threads)
    from hayrake.bench.ranks import Ranks
    from hayrake.cli.mpi import abort

    ranks = Ranks()
    if ranks.rank:
        try:
            ranks.serve()
        except BaseException as error:  # the others would wait for this rank for ever
            abort(error)
        return 0
    try:
        if settings.chunk_sizes:
            raise UsageError("ranks take pieces, not chunks: use --piece-sizes")
        settings.ranks, settings.threads = settings.ranks or doublings(ranks.size), settings.threads or [1]
        if max(settings.ranks) > ranks.size:
            raise UsageError(f"--ranks asks for {max(settings.ranks)}, but mpiexec started {ranks.size}")
        return measure(settings, ranks.time)
    finally:
        ranks.dismiss()


def measure(settings: Settings, time_rows: Callable[..., Iterator[sweep.Result]]) -> int:
    writers: dict[str, Callable[[Any], bytes]] = {settings.csv: report.as_csv} if settings.csv else {}
    if settings.plot:
        writers[settings.plot] = plotter(settings.plot)
    plan = plan_sweep(settings)
    for name in writers:
        refuse_to_overwrite(name, [*settings.operands, *pattern_files(settings)])
    with ExitStack() as stack:
        # Opened first, so that a bad name does not cost the whole run.
        files = {name: stack.enter_context(atomic_write(name)) for name in writers}
        hidden = settings.no_progress or None
        results = list(tqdm(sweep.run(plan, time_rows), total=len(plan), unit="row", leave=False, disable=hidden))
        for name, write in writers.items():
            files[name].write(write(results))
    print(report.table(results), flush=True)
    return 0


def doublings(most: int) -> list[int]:
    return [most, *(1 << power for power in range(most.bit_length()))]


def plotter(name: str) -> Callable[[Any], bytes]:
    try:
        from hayrake.bench import plot
    except ImportError as error:
        raise ImportError(f"--plot needs Matplotlib: pip install 'hayrake[plot]' ({error})") from None
    format = os.path.splitext(name)[1][1:].lower()
    if format not in plot.FORMATS:
        raise UsageError(f"the name after --plot must end in a dot and one of {', '.join(plot.FORMATS)}")
    return lambda results: plot.image(results, format)


def plan_sweep(settings: Settings) -> sweep.Sweep:
    threads, settings.threads = settings.threads, None  # the others read it as one Matcher's option
    sizes = settings.dictionary_sizes
    flagged = settings.sources or settings.matcher
    if not flagged and len(settings.operands) == 1 and os.path.exists(settings.operands[0]):
        raise UsageError(f"{settings.operands[0]} is a file: give the patterns for it with -e TEXT or -f LIST")
    if flagged or settings.operands:
        matcher = Recipe(settings).without_empty().build()
    elif settings.hex or settings.dna:
        raise UsageError("generated patterns are plain letters, so --hex and --dna need patterns of your own")
    else:
        sizes = sizes or GENERATED_DICTIONARY_SIZES
        matcher = Matcher(data.generated_patterns(max(sizes)), **vars(checked_options(given_options(settings))))
    patterns = matcher.patterns
    if not patterns:
        raise ValueError("there are no patterns to search for")
    if sizes and max(sizes) > len(patterns):
        raise UsageError(f"--dictionary-sizes asks for {max(sizes):,} patterns, but there are {len(patterns):,}")
    options = {name: value for name, value in vars(matcher._options).items() if name not in ("algorithm", "threads")}
    algorithms = settings.algorithms or ["auto", *(CLASSICAL_ALGORITHMS if is_exact(patterns, options) else [])]
    if settings.operands:
        text = read_text(settings, max(settings.text_sizes or [MOST_TEXT_READ]), options)
    else:
        text = data.generated_text(max(settings.text_sizes or [GENERATED_TEXT_SIZE]))
    return sweep.Sweep(
        patterns,
        text,
        algorithms,
        sizes or [len(patterns)],
        settings.text_sizes or [len(text)],
        settings.match_ratios or [None if settings.operands else GENERATED_MATCH_RATIO],
        settings.chunk_sizes or [None],
        sorted({1, *(threads or doublings(default_threads()))}),
        options,
        0.3 if settings.seconds is None else settings.seconds,
        sorted({1, *(settings.ranks or [])}),
        settings.piece_sizes or [None],
        bool(settings.ship),
    )


def is_exact(patterns: tuple[Any, ...], options: dict[str, Any]) -> bool:
    """Whether the classical algorithms can take these."""
    try:
        Matcher(patterns, **options, algorithm="naive")
    except ValueError:
        return False
    return True


def read_text(settings: Settings, most: int, options: dict[str, Any]) -> bytes:
    """The files end to end, decompressed and decoded as for a search, up to `most` bytes."""
    decoding = Decoding(decompress=not options["hex"], text=not options["hex"], encoding=settings.encoding)
    text = bytearray()
    for name in settings.operands:
        with open_input(None if name == "-" else name) as file:
            contents = Contents(file, name, decoding)
            blocks = bases(contents, name) if options["dna"] and sequence_format(contents.peek()) else contents.blocks
            for block in blocks:
                text += block
                if len(text) > most:
                    break
    if not text:
        raise ValueError("there is no text to search")
    if settings.text_sizes and len(text) < most:
        raise UsageError(f"--text-sizes asks for {most:,} bytes, but the text has {len(text):,}")
    if not settings.text_sizes and len(text) > most:
        complain(f"timing the first {most:,} bytes of the text; --text-sizes sets another amount")
    return bytes(memoryview(text)[:most])


def bases(contents: Contents, name: str) -> Iterator[bytes]:
    return (records.bases for records in read_records(as_file(contents.blocks), name))
