"""The engine behind each value of `algorithm`."""

from __future__ import annotations

from hayrake.engines.dictionary import Dictionary
from hayrake.engines.engine import Engine

# Imported on demand, to keep start-up short.
ENGINES = {
    "auto": ("sieve.sieve", "Sieve"),
    "sieve": ("sieve.sieve", "Sieve"),
    "naive": ("naive", "Naive"),
    "kmp": ("kmp", "KnuthMorrisPratt"),
    "boyer-moore": ("boyer_moore", "BoyerMoore"),
    "horspool": ("horspool", "Horspool"),
    "rabin-karp": ("rabin_karp", "RabinKarp"),
    "aho-corasick": ("aho_corasick", "AhoCorasick"),
    "head-body": ("head_body", "HeadBody"),
}


def make_engine(algorithm: str, dictionary: Dictionary) -> Engine:
    if not dictionary.count:
        return Engine(dictionary)
    module, name = ENGINES[algorithm]
    engine: Engine = getattr(__import__(f"hayrake.engines.{module}", fromlist=[name]), name)(dictionary)
    return engine
