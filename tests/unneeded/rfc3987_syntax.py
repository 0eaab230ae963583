"""Stands in the way of an optional grammar, on which jsonschema would spend two seconds of every nbgrader command."""

raise ImportError("not needed to read notebooks")
