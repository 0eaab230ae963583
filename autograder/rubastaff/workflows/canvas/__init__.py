"""`ruba connect`, `ruba pull` and `ruba push`."""
