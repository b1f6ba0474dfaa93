"""Pixels to dice, and dice to rolls.

Points are (x, y) pixels from the top left, arrays index [y, x], and colour pictures are 8-bit BGR.
"""
