"""What only the tests and the soak make the simulator do."""
