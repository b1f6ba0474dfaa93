"""A misread as a file, to be saved and replayed. See docs/contributing/report-file.md."""
