"""Rules, undo and exact odds, as immutable values."""
