"""One judge for each exercise. A judge reads a Call and its Outcome, and returns a Failure or None."""
