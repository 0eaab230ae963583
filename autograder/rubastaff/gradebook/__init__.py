"""The door to nbgrader's database. No other package holds SQL, or knows its tables."""
