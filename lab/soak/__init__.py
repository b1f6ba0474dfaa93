"""The soak test: thousands of simulated throws through the production loop, marked against the truth."""
