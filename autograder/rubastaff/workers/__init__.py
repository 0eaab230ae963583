"""Confined processes that run students' code. Calls go in, and only plain data comes back."""
