"""`ExactFinder`: takes an engine's longest key at each start, fits it to its row and word, and follows its chain."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Bytes, Size, i32, i64, prefetch
from cython.cimports.hayrake.engines.engine import Engine, Workspace
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.scan.chains import Chains
from cython.cimports.hayrake.scan.chunk import Chunk, ChunkRule
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.folding import Folder
from cython.cimports.hayrake.scan.layout import EVERY, FIRST, SHORTEST, Span
from cython.cimports.hayrake.scan.prospects import ANY_KEY, Prospects
from cython.cimports.hayrake.scan.words import WordTest


@cython.final
@cython.cclass
class ExactFinder(Finder):
    def __init__(self, engine: Engine, words: WordTest | None, folder: Folder | None) -> None:
        self.engine, self.dictionary, self.words = engine, engine.dictionary, words
        self.chains, self.prospects = Chains(self.dictionary, words), Prospects(self.dictionary)
        reach: Size = words.reach if words is not None else 0
        rule = ChunkRule(reach, self.dictionary.longest + reach, self.dictionary.patterns.unicode, folder)
        super().__init__(rule, engine.chunk_size)

    def find_hits(self, chunk: Chunk, workspace: Workspace) -> Size:
        """Leave in `workspace.hits` the longest key at each start that really matches. Return how many."""
        workspace.hits.reserve(chunk.starts * cython.sizeof(Hit))
        hits = cython.cast(pointer[Hit], workspace.hits.data)
        count = self.engine.scan(chunk.text, chunk.starts, chunk.length, hits, workspace)
        if self.words is not None and not chunk.rows:
            count = self.drop_mid_word(chunk, hits, count)
        settled: Size = 0
        if self.words is None and not chunk.rows:
            settled = count
            while settled and hits[settled - 1].start + self.dictionary.longest > chunk.length:
                settled -= 1
        return settled + self.fit(chunk, hits + settled, count - settled)

    def drop_mid_word(self, chunk: Chunk, hits: pointer[Hit], count: Size) -> Size:
        """Most hits that fail the word test start between two ASCII letters. Drop those without a branch."""
        text: Bytes = chunk.text
        kept: Size = count and hits[0].start == 0
        for index in range(kept, count):
            hit = hits[index]
            hits[kept] = hit
            kept += 1 - (self.words.joins[text[cython.cast(Size, hit.start) - 1]] & (text[hit.start] < 128))
        return kept

    def fit(self, chunk: Chunk, hits: pointer[Hit], count: Size) -> Size:
        """Replace each key by the longest on its chain that ends within its row and passes the word test."""
        bounds, following = self.dictionary.bounds, self.chains.next
        for index in range(count):  # the branches below would expose each of these misses
            prefetch(bounds + hits[index].key)
            if following:
                prefetch(following + hits[index].key)
        kept: Size = 0
        for index in range(count):
            start: Size = hits[index].start
            key: i32 = hits[index].key
            if start >= chunk.row_end:
                chunk.enter_row(start)
            before, after = start - chunk.row_start, chunk.row_end - start
            if bounds[key + 1] - bounds[key] > after:
                key = self.dictionary.prefix_within(key, after)
            if self.words is not None and key != NO_KEY:
                if not self.words.opens(chunk.text + start, before, after):
                    continue
                while key != NO_KEY:
                    length: Size = bounds[key + 1] - bounds[key]
                    if self.words.closes(chunk.text + start + length, length, after - length):
                        break
                    key = following[key] if following else NO_KEY
            hits[kept].start, hits[kept].key = start, key
            kept += key != NO_KEY
        return kept

    def find(self, chunk: Chunk, want: cython.int, room: Size, spans: Block, workspace: Workspace) -> Size:
        count = self.find_hits(chunk, workspace)
        hits = cython.cast(pointer[Hit], workspace.hits.data)
        if want == EVERY and self.chains.next:
            done = self.expand(hits, count, room, spans)
            return hits[done].start if done < count else chunk.starts
        bounds = self.dictionary.bounds
        winners = self.chains.first if want == FIRST else self.chains.shortest if want == SHORTEST else cython.NULL
        out = cython.cast(pointer[Span], spans.extend(count * cython.sizeof(Span)))
        for index in range(count):
            key: i32 = winners[hits[index].key] if winners else hits[index].key
            out[index] = Span(hits[index].start, hits[index].start + bounds[key + 1] - bounds[key], key, 0, 0)
        return chunk.starts

    def expand(self, hits: pointer[Hit], count: Size, room: Size, spans: Block) -> Size:
        """Write out every occurrence of the first hits, until `room` is used up. Return how many hits that took."""
        bounds, twin = self.dictionary.bounds, self.dictionary.twin
        following, occurrences = self.chains.next, self.chains.occurrences
        done: Size = 0
        total: Size = 0
        while done < count and total < room:
            total += occurrences[hits[done].key]
            done += 1
        out = cython.cast(pointer[Span], spans.extend(total * cython.sizeof(Span)))
        for index in range(done):
            start: i64 = hits[index].start
            key: i32 = hits[index].key
            while key != NO_KEY:  # the chain runs from long to short, which is the reverse of the order wanted
                prefix: i32 = following[key]
                place: Size = occurrences[prefix] if prefix != NO_KEY else 0
                pattern: i32 = key
                while pattern != NO_KEY:
                    out[place] = Span(start, start + bounds[key + 1] - bounds[key], pattern, 0, 0)
                    place += 1
                    pattern = twin[pattern] if twin else NO_KEY
                key = prefix
            out += occurrences[hits[index].key]
        return done

    def count(self, chunk: Chunk, spans: Block, workspace: Workspace) -> i64:
        count = self.find_hits(chunk, workspace)
        hits, occurrences = cython.cast(pointer[Hit], workspace.hits.data), self.chains.occurrences
        if not occurrences:
            return count
        total: i64 = 0
        for index in range(count):
            total += occurrences[hits[index].key]
        return total

    def first_undecided(self, chunk: Chunk) -> Size:
        """The first start from which the text so far could grow into a key, or is one that awaits its word test."""
        dot: cython.bint = self.words is not None and self.words.dot_joins and chunk.text[chunk.length - 1] == 46
        start = self.prospects.skip(chunk.text, 0, chunk.length)
        while start < chunk.starts:
            if self.prospects.in_doubt(chunk.text + start, chunk.length - start, self.words is not None, dot, ANY_KEY):
                return start
            start = self.prospects.skip(chunk.text, start + 1, chunk.length)
        return chunk.starts

    def describe(self) -> str:
        return self.engine.describe()

    def memory(self) -> int:
        return self.engine.memory()
