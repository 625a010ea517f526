"""The default engine. Heads mark the starts where a key may be, and a hashed trie walks them all in step."""

from hayrake.simd import use_best_build

use_best_build(__path__)
