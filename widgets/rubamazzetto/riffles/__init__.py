"""The riffle shuffle, round by round, and the widget that shows it."""
