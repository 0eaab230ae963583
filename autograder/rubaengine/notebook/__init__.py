"""What a student calls in a notebook, and what it shows."""
