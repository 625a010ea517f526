"""Wildcards, IUPAC codes, mismatches and edits: filters find the places worth a look, and a check settles them."""

from hayrake.simd import use_best_build

use_best_build(__path__)
