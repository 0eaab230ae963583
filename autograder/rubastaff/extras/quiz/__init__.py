"""`ruba quiz`: questions about each student's own code, whose answers come from running it."""
