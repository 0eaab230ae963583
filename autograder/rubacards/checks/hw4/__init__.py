"""HW4: a playable game. Each exercise has a file here."""
