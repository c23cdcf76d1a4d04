"""The histories that poker sites save.

A reader (`text`, `pokernow`, `ipoker` or `ohh`) turns each hand into a `Transcript` of what the
file states. `play` plays that on the engine, and `payouts` checks the money.
"""
