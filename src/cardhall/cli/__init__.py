"""The cardhall command. Modules here import the engine only when a command runs."""
