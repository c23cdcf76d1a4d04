"""Bots for Kariba."""
