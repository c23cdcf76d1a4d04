"""Hand logs and other people's record formats."""
