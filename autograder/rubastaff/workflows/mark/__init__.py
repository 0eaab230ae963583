"""Marking by hand, shared among staff: packets go out, and files of marks come back."""
