"""What every layer uses: C types, memory, lists of strings, and the facts of Unicode."""
