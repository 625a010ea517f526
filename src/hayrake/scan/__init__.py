"""The one way through: source -> overlapping chunks -> engine -> word test -> kind selection -> sink."""

from hayrake.simd import use_best_build

use_best_build(__path__)
