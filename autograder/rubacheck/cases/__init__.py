"""Public cases, and the seeded generators that hidden cases are also drawn from."""
