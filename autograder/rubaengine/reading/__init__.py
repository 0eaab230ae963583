"""Reads a hand-in, however it was saved, and finds the answers in it without running anything."""
