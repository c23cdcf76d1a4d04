"""Built-in players, and loading a bot from a spec."""
