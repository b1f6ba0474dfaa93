"""The application: one loop, its journal and settings, the command line and the scoreboard."""
