"""`Automaton`: Aho and Corasick's goto, failure and output functions, over the *reversed* keys.

Fed a text from right to left, its state at a position names the longest key that starts there.

A full table of moves takes up to a kilobyte for each state. So only the states where a search is likely to spend its
time get a *dense* row of it. The others are *sparse*: they keep their edges and a failure link, in 16 bytes.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i32, i64, prefetch, u32
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.hayrake.engines.layout import NO_KEY
from cython.cimports.hayrake.engines.records import Growing, Node
from cython.cimports.hayrake.engines.sorting import sort_strings
from cython.cimports.libc.string import memcpy

MOST_POPULAR = cython.declare(u32, 4095)  # counting stops here


@cython.final
@cython.cclass
class Automaton:
    """A state is a number, which is odd if it has a key. The root is 0.

    classes[byte]          the byte's *letter*, below `width`
    rows[row + letter]     a dense state's move; `row` is `state & -2`, so a move needs no multiplication
    rows[row + width]      its key
    nodes[...]             the trie, level by level; from `first_sparse` up, states are two numbers to each node
    """

    def __init__(self, dictionary: Dictionary, most_row_bytes: Size) -> None:
        tables = dictionary.tables
        built = "automaton rows" in tables
        own = tables if built else {"automaton classes": byte_classes(dictionary.patterns)}
        self.classes = cython.cast(Bytes, table(own, "automaton classes"))
        self.width = max(bytes(own["automaton classes"])) + 1
        if not built:
            keys = reversed_keys(dictionary)
            growing = sorted_for_growth(keys, dictionary)
            states = count_states(growing, dictionary.longest)
            dense: Size = min(states, most_row_bytes // (4 * row_size(self.width)))
            own["automaton rows"] = zeros(4 * row_size(self.width) * dense)
            own["automaton nodes"] = zeros(states * cython.sizeof(Node))
        self.rows = cython.cast(pointer[u32], table(own, "automaton rows"))
        self.nodes = cython.cast(pointer[Node], table(own, "automaton nodes"))
        self.first_sparse = len(own["automaton rows"]) // 4
        self.dense = self.first_sparse // row_size(self.width)
        self.sparse = len(own["automaton nodes"]) // cython.sizeof(Node) - self.dense
        if not built:
            with cython.nogil:
                grow(self, cython.cast(pointer[Growing], growing.data), dictionary.count)
            if self.sparse:
                move_rows(self, renumbered_by_popularity(self))
            tables.update(own)

    def step(self, state: u32, letter: u32) -> u32:
        """Follow failure links until a state has a move for the letter."""
        while state >= self.first_sparse:
            node = sparse_node(self, state)
            count: Size = node.children
            if node.first_letter == letter and count:
                return node.first_child
            if count > 1:
                child = sparse_node(self, node.first_child)
                while count > 1:
                    half: Size = count // 2
                    child += half if child[half].letter <= letter else 0
                    count -= half
                if child.letter == letter:
                    return sparse_state(self, child - self.nodes)
            state = node.failure
        return self.rows[(state & -2) + letter]

    def key_of(self, state: u32) -> i32:
        return self.rows[(state & -2) + self.width] if state < self.first_sparse else sparse_node(self, state).key

    def fold_leaves(self) -> Block:
        """Do without the sparse states, which must all be leaves. Return the key that each move in `rows` finds (i32).

        A leaf moves just as its failure state does, so only its key tells them apart.
        """
        keys = zeros(4 * cython.cast(Size, self.first_sparse))
        for row in range(self.dense):
            for cell in range(row * row_size(self.width), row * row_size(self.width) + self.width):
                state: u32 = self.rows[cell]
                cython.cast(pointer[i32], keys.data)[cell] = self.key_of(state)
                if state >= self.first_sparse:
                    self.rows[cell] = sparse_node(self, state).failure | state & 1
        self.sparse = 0
        return keys


@cfunc
@inline
@nogil
@exceptval(check=False)
def row_size(width: Size) -> Size:
    """Room for the moves and the key, made even."""
    return (width + 2) & -2


@cfunc
@inline
@nogil
@exceptval(check=False)
def sparse_node(automaton: Automaton, state: u32) -> pointer[Node]:
    return automaton.nodes + (state - automaton.first_sparse) // 2


@cfunc
@inline
@nogil
@exceptval(check=False)
def sparse_state(automaton: Automaton, node: Size) -> u32:
    return automaton.first_sparse + 2 * node + (automaton.nodes[node].key != NO_KEY)


@cfunc
@inline
@nogil
@exceptval(check=False)
def state_of(automaton: Automaton, node: Size) -> u32:
    """While the trie grows, it is the first nodes that have the rows."""
    if node < automaton.dense:
        return node * row_size(automaton.width) + (automaton.nodes[node].key != NO_KEY)
    return sparse_state(automaton, node)


@cfunc
@inline
@exceptval(check=False)
def node_of(automaton: Automaton, state: u32) -> Size:
    """The inverse of `state_of`."""
    if state < automaton.first_sparse:
        return state // cython.cast(u32, row_size(automaton.width))
    return sparse_node(automaton, state) - automaton.nodes


@cfunc
@inline
@nogil
@exceptval(check=False)
def start_row(automaton: Automaton, row: pointer[u32], node: pointer[Node]) -> cython.void:
    """A row starts as a copy of its failure state's. Its own edges then overwrite some of the moves."""
    memcpy(row, automaton.rows + (node.failure & -2), 4 * automaton.width)
    row[automaton.width] = node.key


@cfunc
@nogil
@exceptval(-1)
def grow(automaton: Automaton, keys: pointer[Growing], count: Size) -> cython.int:
    """Build the trie a level at a time, so that the states that a failure link can lead to are always finished."""
    automaton.nodes[0].key = NO_KEY
    level: Size = 0
    total: Size = 1
    depth: Size = 0
    while level < total:
        for index in range(max(level, 1), min(total, automaton.dense)):
            start_row(automaton, automaton.rows + index * row_size(automaton.width), automaton.nodes + index)
        level = total
        kept: Size = 0
        for index in range(count):
            look_ahead(automaton, keys + min(index + 16, count - 1), keys + min(index + 32, count - 1), depth)
            key = keys[index]
            if key.shared <= depth:
                ending: i32 = key.key if key.length == depth + 1 else NO_KEY
                add_child(automaton, key.node, total, automaton.classes[key.text[depth]], ending)
                total += 1
            key.node = total - 1
            keys[kept] = key
            kept += key.length > depth + 1
        count, depth = kept, depth + 1
        if level >> 20 != total >> 20:  # every million states, so that Ctrl-C can stop a long build
            with cython.gil:
                PyErr_CheckSignals()
    return 0


@cfunc
@inline
@nogil
@exceptval(check=False)
def look_ahead(automaton: Automaton, soon: pointer[Growing], later: pointer[Growing], depth: Size) -> cython.void:
    """Start fetching what `add_child` will need for two keys."""
    prefetch(later.text + depth)
    failure: u32 = automaton.nodes[soon.node].failure
    if failure < automaton.first_sparse:
        prefetch(automaton.rows + (failure & -2) + automaton.classes[soon.text[depth]])
    else:
        prefetch(sparse_node(automaton, failure))


@cfunc
@inline
@nogil
@exceptval(check=False)
def add_child(automaton: Automaton, parent: Size, child: Size, letter: u32, key: i32) -> cython.void:
    above, node = automaton.nodes + parent, automaton.nodes + child
    node.letter = letter
    node.failure = automaton.step(above.failure, letter) if parent else 0
    node.key = automaton.key_of(node.failure) if key == NO_KEY and node.failure & 1 else key
    if not above.children:
        above.first_child, above.first_letter = state_of(automaton, child), letter
    above.children += 1
    if parent < automaton.dense:
        automaton.rows[parent * row_size(automaton.width) + letter] = state_of(automaton, child)


@cfunc
def renumbered_by_popularity(automaton: Automaton) -> Block:
    """A new state (u32) for each node, so that the rows go to those whose strings occur most often in the trie.

    The keys stand in for the text. No node is more popular than its parent or its failure, so those keep rows too.
    """
    count: Size = automaton.dense + automaton.sparse
    block, histogram = zeros(4 * count), zeros(8 * (MOST_POPULAR + 1))
    numbers, nodes_with = cython.cast(pointer[u32], block.data), cython.cast(pointer[i64], histogram.data)
    numbers[0], nodes_with[MOST_POPULAR] = MOST_POPULAR, 1
    for node in range(count - 1, 0, -1):
        numbers[node] = min(numbers[node] + 1, MOST_POPULAR)
        nodes_with[numbers[node]] += 1
        failure = numbers + node_of(automaton, automaton.nodes[node].failure)
        failure[0] = min(failure[0] + numbers[node], MOST_POPULAR)
    least: Size = MOST_POPULAR
    ties: Size = automaton.dense  # the rows left for nodes of just the least popularity
    while nodes_with[least] < ties:
        ties, least = ties - nodes_with[least], least - 1
    row: Size = 0
    for node in range(count):
        has_row: cython.bint = numbers[node] > least or (numbers[node] == least and ties > 0)
        ties -= numbers[node] == least
        numbers[node] = sparse_state(automaton, node)
        if has_row:
            numbers[node], row = row + (numbers[node] & 1), row + row_size(automaton.width)
    return block


@cfunc
def move_rows(automaton: Automaton, renumbered: Block) -> cython.int:
    """Rewrite the links and the rows with each node's new state."""
    states = cython.cast(pointer[u32], renumbered.data)
    for index in range(automaton.dense + automaton.sparse):
        node = automaton.nodes + index
        first_child: Size = node_of(automaton, node.first_child)
        node.failure, node.first_child = states[node_of(automaton, node.failure)], states[first_child]
        if states[index] < automaton.first_sparse:
            row = automaton.rows + (states[index] & -2)
            if index:
                start_row(automaton, row, node)
            for child in range(first_child, first_child + node.children):
                row[automaton.nodes[child].letter] = states[child]
    return 0


@cfunc
def byte_classes(patterns: Strings) -> Block:
    """Number the bytes that occur in the patterns, in order. All the others share the next number."""
    classes = zeros(256)
    for index in range(patterns.bounds[patterns.count]):
        classes.data[patterns.data[index]] = 1
    used: Size = sum(bytes(classes))
    letter: Size = 0
    for byte in range(256):
        occurs: cython.bint = classes.data[byte]
        classes.data[byte] = letter if occurs else used
        letter += occurs
    return classes


@cfunc
def reversed_keys(dictionary: Dictionary) -> Strings:
    text, offsets = zeros(len(dictionary.patterns.text)), zeros(8 * (dictionary.count + 1))
    bounds = cython.cast(pointer[i64], offsets.data)
    for index in range(dictionary.count):
        key: u32 = dictionary.order[index]
        length: Size = dictionary.bounds[key + 1] - dictionary.bounds[key]
        last, out = dictionary.text + dictionary.bounds[key + 1] - 1, text.data + bounds[index]
        for at in range(length):
            out[at] = last[-at]
        bounds[index + 1] = bounds[index] + length
    return Strings(text, offsets, False)


@cfunc
def sorted_for_growth(keys: Strings, dictionary: Dictionary) -> Block:
    order: Block
    shared: Block
    order, shared = sort_strings(keys)
    result = zeros(keys.count * cython.sizeof(Growing))
    for index in range(keys.count):
        rank: u32 = cython.cast(pointer[u32], order.data)[index]
        key = cython.cast(pointer[Growing], result.data) + index
        key.text, key.length = keys.data + keys.bounds[rank], keys.bounds[rank + 1] - keys.bounds[rank]
        key.shared, key.key = cython.cast(pointer[u32], shared.data)[index], dictionary.order[rank]
    return result


@cfunc
def count_states(growing: Block, depth: Size) -> Size:
    keys = cython.cast(pointer[Growing], growing.data)
    states: Size = 1
    for index in range(growing.size // cython.sizeof(Growing)):
        states += max(min(keys[index].length, depth) - keys[index].shared, 0)
    return states


def row_bytes_within(dictionary: Dictionary, depth: Size) -> Size:
    """What it would take to give a row to every state up to this depth."""
    keys = reversed_keys(dictionary)
    width: Size = max(bytes(byte_classes(dictionary.patterns))) + 1
    return 4 * row_size(width) * count_states(sorted_for_growth(keys, dictionary), depth)
