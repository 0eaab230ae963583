"""Confined processes that run students' code. Calls go in, and only plain data comes back."""

FORK, IMPORT = b"f", b"i"  # what the process that starts workers can be asked to do
