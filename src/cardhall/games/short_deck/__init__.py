"""Short-deck hold'em."""
