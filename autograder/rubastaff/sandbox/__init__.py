"""Confined processes that run students' code. Calls go in, and only plain data comes back."""

FORK, IMPORT = b"f", b"i"  # what the process that starts workers can be asked to do


WORK = "work"  # in the scratch folder: where a worker starts
# What a course can allow a notebook.
NETWORK, PROGRAMS, MEMORY, EVERYTHING = "network", "programs", "memory", "everything"
NOTEBOOK = "notebook"  # harmless things that libraries do, which every notebook is allowed
