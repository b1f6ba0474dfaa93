"""A misread as a file: kept as it happens, saved afterwards, and replayed. See docs/reports.md."""
