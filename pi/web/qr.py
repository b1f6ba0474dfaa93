"""QR codes for the page to draw."""

from functools import lru_cache

import segno


@lru_cache(maxsize=4)  # An open Set up page asks for the hotspot's code every second.
def qr_rows(text: str) -> tuple[str, ...]:
    """The code's squares, row by row, with "1" for a dark one."""
    return tuple("".join(map(str, row)) for row in segno.make_qr(text).matrix)
