"""Playing in a terminal: the live scoreboard, and the keyboard in place of buttons and camera."""
