"""Checks a beginner's functions, whatever they are about. It knows no homework, no exercise and no game."""
