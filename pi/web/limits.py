"""How much the scoreboard takes from the network. docs/api.md states the same figures."""

BODY_BYTES = 16 * 1024
DEVICE_NAME_CHARS = 40
PAIRED_DEVICES = 64

CONNECTIONS = 512
VIEWERS = 200
VIEWERS_PER_ADDRESS = 64
VIEWER_BACKLOG = 256  # A viewer for whom more messages wait is dropped.
EVENTS_KEPT = 2000  # A program that resumes the stream can catch up on so many.
BORROWERS = 8  # So many commands on this computer may use the camera at once.
EXPORTS = 2  # So many are made at once, each by a process of its own. More wait their turn.
SILENCE_S = 30.0  # A new connection, or a body that is arriving, may be silent for this long.

GUESS_WINDOW_S = 600.0
GUESSES_PER_ADDRESS = 5
GUESSES_IN_ALL = 20
# Requests to pair are limited, so that no one can keep one open until a child happens to hold Stop.
ASKS_PER_ADDRESS = 5
ASK_S = 60.0
