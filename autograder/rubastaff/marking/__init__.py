"""Marking a class: each hand-in becomes scores and an autograded notebook, on every core."""
