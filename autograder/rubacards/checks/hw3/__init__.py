"""HW3: the deck and the shuffle. Each exercise has a file here."""
