"""Poker hands in outside formats: PHH and poker sites' histories."""
