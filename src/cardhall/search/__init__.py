"""Search and solvers that name no game."""
