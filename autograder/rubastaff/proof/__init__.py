"""Proof of the checks: mutants of the model answers, and corpora of right and wrong answers."""
