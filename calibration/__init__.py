"""What is special about this rig: its tray, scale, lens, exposure and dice."""
