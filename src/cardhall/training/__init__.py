"""`cardhall train` and `cardhall exploit`: making a player, and finding how beatable one is."""
