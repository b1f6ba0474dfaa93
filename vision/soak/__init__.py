"""The soak test: thousands of simulated throws, with every habit mixed in, through the real tracker."""
