"""A course folder: where things are, its settings and notebooks, and how files in it are written and kept private."""
