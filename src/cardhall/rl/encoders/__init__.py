"""Each game's observation and menu of actions, compiled."""
