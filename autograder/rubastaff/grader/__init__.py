"""Grades hand-ins by machine, on every core: each becomes scores and an autograded notebook."""
