"""The soak's table: dice moved by MuJoCo, and what players do with them. `pi.soak` plays and marks it."""
