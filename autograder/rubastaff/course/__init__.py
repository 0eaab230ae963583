"""A course folder: its settings, its notebooks, its own checks, and what is handed out from it."""
