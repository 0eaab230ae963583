"""Playing: the computer players, the card table, tournaments and the recursion tree."""
