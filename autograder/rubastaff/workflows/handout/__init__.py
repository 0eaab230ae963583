"""`ruba handout`: a zip, or a single notebook."""
