"""The scoreboard for phones and TVs, and its JSON API."""
