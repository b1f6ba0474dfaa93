"""What shows the game: LEDs and buzzer, voice, terminal and JSON lines. Each draws from a Snapshot."""
