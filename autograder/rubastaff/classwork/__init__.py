"""Who handed in what and when, which upload counts, and where each student stands."""
