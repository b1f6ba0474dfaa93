"""The demo's simulated players."""
