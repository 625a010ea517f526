"""The search algorithms. Each reports the longest key at every start in a chunk of plain bytes, and nothing else."""

from hayrake.simd import use_best_build

use_best_build(__path__)
