"""What each command does, one to a file or folder. Each returns the lines of its summary."""
