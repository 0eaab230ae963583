"""The public checks. A notebook imports its own homework's: `from rubacheck.hw4 import check, checkFile`."""

from .commands import import_any_homework

import_any_homework(__path__)
