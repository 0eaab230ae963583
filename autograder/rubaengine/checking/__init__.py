"""Judges an answer: runs its cases, makes a failure small, names its mistake, and scores a hand-in."""
