"""What is special about this rig: its tray, scale, lens, exposure and dice.

A calibration has two parts: the rig's `profile` and the `templates` of taught faces. `calibrator` keeps both
up to date during play, `guided` makes them for the command line, and `photos` applies them to photos.
"""
