"""Omaha, with four, five or six cards, high or hi-lo."""
