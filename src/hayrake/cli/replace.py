"""`hayrake replace`: rewrites a stream, or files in place."""

from __future__ import annotations

import codecs
import os
import stat

from hayrake.base.strings import pack
from hayrake.cli.console import UsageError
from hayrake.cli.recipe import Recipe
from hayrake.cli.session import Session, pattern_files
from hayrake.jobs.decoding import Contents, describe, open_input
from hayrake.scan.seam import Seam
from hayrake.scan.splicer import Splicer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from hayrake.base.strings import Strings
    from hayrake.cli.parsing import Settings
    from hayrake.jobs.decoding import Decoding
    from hayrake.matcher import Matcher


class Rewriter:
    """`new` has one string for all patterns, or one for each. `found` says whether any match has been replaced."""

    def __init__(self, matcher: Matcher, new: Strings, decoding: Decoding) -> None:
        self.matcher, self.new, self.decoding = matcher, new, decoding
        self.found = False

    def blocks(self, contents: Contents, name: str) -> Iterator[Any]:
        """The new text, in the old one's encoding."""
        if form := self.sequence_format(contents):
            from hayrake.cli.replace_sequences import rewrite_records

            blocks = rewrite_records(self, contents.blocks, form, name)
        else:
            blocks = self.splice(contents.blocks)
        return encoded(blocks, contents.encoding, name) if contents.encoding else blocks

    def sequence_format(self, contents: Contents) -> str | None:
        if not self.decoding.sequences:
            return None
        from hayrake.sources.sequences import sequence_format

        return sequence_format(contents.peek())

    def splice(self, blocks: Iterable[bytes]) -> Iterator[Any]:
        scanner = self.matcher._scanner
        seam, splicer = Seam(scanner, True), Splicer(self.matcher._replace_want, self.new, None)
        for block in blocks:
            self.matcher._check_file()
            for source in seam.add(block):
                yield splicer.rewrite(scanner, source)
        yield splicer.rewrite(scanner, seam.finish())
        self.found |= splicer.total > 0

    def read(self, path: bytes | None, name: str) -> Iterator[Any]:
        with open_input(path) as file:
            yield from self.blocks(Contents(file, name, self.decoding, exact=True), name)


def encoded(blocks: Iterable[Any], encoding: str, name: str) -> Iterator[bytes]:
    try:
        yield from codecs.iterencode(codecs.iterdecode(map(bytes, blocks), "utf-8"), encoding)
    except UnicodeError as error:
        raise ValueError(f"{name}: a replacement cannot be written in {encoding} ({error})") from None


def replacements(settings: Settings, recipe: Recipe) -> Strings:
    new = recipe.labels if settings.replacement is None else pack([os.fsencode(settings.replacement)], "replacement")
    if new is None:
        raise UsageError("say what the matches become: use --with TEXT, or a table with --label-column")
    if new is recipe.labels and len(new) and not new.shortest and not settings.empty_deletes:  # perhaps not filled in
        pattern = recipe.strings[list(new).index("")]
        raise ValueError(f"the label of {pattern!r} is empty: fill it in, or use --empty-deletes to delete its matches")
    if not recipe.options.hex:
        return new
    try:
        return pack([bytes.fromhex(os.fsdecode(text)) for text in new], "replacement")
    except ValueError:
        raise UsageError("with --hex the replacements are hex too, as in '90 90'") from None


def run(settings: Settings) -> int:
    recipe = Recipe(settings).without_empty()
    new = replacements(settings, recipe)
    session = Session(settings)
    if settings.in_place and (settings.output is not None or None in session.paths or session.searches_here):
        raise UsageError("--in-place needs the names of files or directories, and cannot go with --output")
    matcher = recipe.build()
    rewriter = Rewriter(matcher, new, session.decoding(matcher, "rows"))
    failed = False
    with session:
        for path, name in each_once(session):
            try:
                if isinstance(path, OSError):
                    raise path
                if settings.in_place and path is not None:
                    from hayrake.cli.replace_in_place import rewrite_in_place

                    rewrite_in_place(rewriter, path, name, settings.text or recipe.options.hex)
                else:
                    for block in rewriter.read(path, name):
                        session.write(block)
            except (OSError, ValueError) as error:
                if session.write_failed:
                    raise
                if settings.output:  # a text with a part missing would look complete
                    raise ValueError(describe(error, name)) from None
                session.complain(describe(error, name))
                failed = True
    return session.status(rewriter.found, failed)


def each_once(session: Session) -> Iterator[tuple[bytes | OSError | None, str]]:
    """Each input's path, or why it cannot be rewritten, and its name.

    In place, a file that is reached twice is rewritten once, and the lists of patterns are left alone.
    """
    in_place = session.settings.in_place
    seen = {os.path.realpath(os.fsencode(path)) for path in pattern_files(session.settings)}
    done = 0
    for path, status in session.inputs():
        name = session.label if path is None else os.fsdecode(path)
        if isinstance(status, OSError):
            yield status, name
            continue
        if in_place and not stat.S_ISREG(status.st_mode):
            yield OSError(0, "Is a directory" if stat.S_ISDIR(status.st_mode) else "not a regular file"), name
        elif not in_place or path is None:
            yield path, name
        elif (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            yield path, name
        done += status.st_size
        if session.progress:
            session.progress.update(done)
