"""Frame sources, buttons, LEDs, buzzer and speaker."""
