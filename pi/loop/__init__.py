"""The one loop that owns the game: frames, buttons and phones go in, snapshots and events come out."""
