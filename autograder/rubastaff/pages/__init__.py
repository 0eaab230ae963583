"""HTML pages: each student's feedback, and the report on a class."""
