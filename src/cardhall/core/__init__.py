"""Cards, random streams, the compiled-rules interface, and Game, State, View and Table."""
