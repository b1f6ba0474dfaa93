"""Lets `python -m pi` stand for the `dicecam` command."""

from pi.cli import main

main()
