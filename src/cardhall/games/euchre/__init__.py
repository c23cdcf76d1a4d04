"""Euchre: four seats, two teams, 24 cards."""
