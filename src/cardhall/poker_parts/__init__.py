"""The parts that poker games share above the table: bots, an encoder, features and analysis."""
