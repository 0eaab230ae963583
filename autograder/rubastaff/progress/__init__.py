"""How the class is getting on: checkpoints of unfinished work, and the term as a whole."""
