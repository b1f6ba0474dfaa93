"""The installer, its systemd unit, and the test that a new install must pass."""
