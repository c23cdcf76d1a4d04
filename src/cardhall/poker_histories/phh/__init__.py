"""Poker Hand History files, `.phh` and `.phhs`."""
