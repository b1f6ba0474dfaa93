"""One picture to the dice in it. docs/contributing/reading.md describes the steps."""

from vision.reader.reader import Reader

__all__ = ["Reader"]
