"""The mathematics behind the odds and advice of the games in `scoring/rulebooks`."""
