"""HW5: sums, by recursion. Each exercise has a file here."""
