"""Draws the pictures in the manual."""
