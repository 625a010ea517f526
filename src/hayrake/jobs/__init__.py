"""Searches of many files, as the command line and a cluster run them.

    inputs -> plan -> pieces -> searchers, on any thread or rank -> results -> one receiver, in order

A *piece* is a byte range of a large file, a batch of small ones, a compressed file, or some bytes of a stream. A
*searcher* turns one into a compact result, and knows nothing of the others. The *receiver* holds all that depends on
what came before: line numbers, context, limits and selection. So the output cannot depend on who searched what.
"""
