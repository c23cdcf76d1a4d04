"""Solving one street, with a model of the later ones: for estimates, and for bots."""
