"""QR codes for the page to draw."""

import segno


def qr_rows(text: str) -> list[str]:
    """The code's squares, row by row, with "1" for a dark one."""
    return ["".join(map(str, row)) for row in segno.make_qr(text).matrix]
