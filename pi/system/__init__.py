"""What dicecam asks of the computer that it runs on."""
