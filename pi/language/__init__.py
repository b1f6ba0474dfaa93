"""The languages that players are addressed in: one gettext catalogue each, shared with the page."""
