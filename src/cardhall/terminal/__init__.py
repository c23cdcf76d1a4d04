"""Showing a table to a person, and asking for a move."""
