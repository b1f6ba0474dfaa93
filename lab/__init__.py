"""What only developers run. It works from a clone, and is never installed."""
