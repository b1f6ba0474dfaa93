"""How much the scoreboard takes from the network. docs/api.md states the same figures."""

BODY_BYTES = 16 * 1024
DEVICE_NAME_CHARS = 40
PAIRED_DEVICES = 64

CONNECTIONS = 512
VIEWERS = 200
VIEWERS_PER_ADDRESS = 64
VIEWER_BACKLOG = 256  # messages waiting for one viewer, beyond which it is dropped
EVENTS_KEPT = 2000  # for programs that resume the stream
BORROWERS = 8  # commands on this computer that use the camera at once
EXPORTS = 2  # made at once, each by a process of its own; more wait their turn
SILENCE_S = 30.0  # for a new connection to ask for something, and for a body to go on arriving

GUESS_WINDOW_S = 600.0
GUESSES_PER_ADDRESS = 5
GUESSES_IN_ALL = 20
# Requests to pair are limited, so that no one can keep one open until a child happens to hold Stop.
ASKS_PER_ADDRESS = 5
ASK_S = 60.0
