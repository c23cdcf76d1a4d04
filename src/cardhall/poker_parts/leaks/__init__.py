"""How `cardhall leaks` sorts the hands of any poker game."""
