"""The rehearsal: a dicecam card is made, booted in qemu, and put through an evening and its mishaps."""
