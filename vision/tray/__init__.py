"""What is known of the tray and the camera over it. The tracker and calibration share these."""
