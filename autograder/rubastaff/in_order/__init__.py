"""Grades a notebook as nbgrader does, by running its cells from the top. Any assignment can be graded so."""
