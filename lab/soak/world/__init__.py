"""The soak's table: dice moved by MuJoCo, and what players do with them. `lab.soak` plays and marks it."""
