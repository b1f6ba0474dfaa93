"""What `dicecam bench` measures."""
