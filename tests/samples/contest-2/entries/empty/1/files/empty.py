"""No bot yet."""
