"""What a teaching assistant does after a failed check. None of it knows a model answer."""
