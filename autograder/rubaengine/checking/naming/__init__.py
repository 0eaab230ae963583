"""Names the mistake behind a failure, for any exercise. Nothing here can change a score."""
