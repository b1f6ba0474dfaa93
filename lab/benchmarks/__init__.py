"""The programs that measure the figures in the manual."""
