"""The public checks. A notebook imports its own homework's: `from rubacheck.hw4 import check, checkFile`."""
