"""Training environments."""
