"""The course's rules, as pure functions of stored facts: lateness, pairs, marks, and where each student stands."""
