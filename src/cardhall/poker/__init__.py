"""Hand evaluation, ranges, equity and odds."""
