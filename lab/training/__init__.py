"""The scene generator and the training that together rebuild the shipped weights.

Needs the `training` extra. Nothing that the installed product runs imports this package.
"""
