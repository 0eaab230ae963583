"""`ruba week` and `ruba status`."""
