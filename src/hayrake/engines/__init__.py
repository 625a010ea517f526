"""The search algorithms. Each reports the longest key at every start in a chunk of plain bytes, and nothing else."""
