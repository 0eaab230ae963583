"""The card table: a game in progress, and the widget that draws it."""
