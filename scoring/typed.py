"""Text as people type and paste it, on any keyboard."""

import unicodedata

# What copying from a chat or a web page brings along unseen: direction marks, and hints for line breaks.
_MARKS = dict.fromkeys(
    [0xAD, 0x61C, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202E), 0x2060, *range(0x2066, 0x206A), 0xFEFF]
)
# As Chinese, Japanese and Arabic keyboards type them.
_COMMAS = dict.fromkeys([0xFF0C, 0x3001, 0xFF64, 0xFE50, 0xFE51, 0xFF1B, 0x60C, 0x61B, 0x66C], ",")


def without_marks(text: str) -> str:
    return text.translate(_MARKS)


def with_plain_commas(text: str) -> str:
    return text.translate(_COMMAS)


def plain(text: str) -> str:
    """A move, a number or a keyword in lower case, with ASCII digits, commas and spaces. Not for names."""
    text = unicodedata.normalize("NFKC", with_plain_commas(without_marks(text)))
    return "".join(str(unicodedata.decimal(char, char)) for char in text).strip().lower()
