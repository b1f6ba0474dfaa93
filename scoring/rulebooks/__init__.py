"""One file for each game. A file put here is found by itself."""
