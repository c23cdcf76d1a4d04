"""Kariba, Reiner Knizia's game of animals at a waterhole."""
