"""Omaha and short deck without a table: how hands rank, ranges of them, and their equities."""
