"""Public cases, and generators that draw from each exercise's whole domain.

An ordinary part holds only what any game brings up. Limits and rare shapes are left to the part called edges.
"""

Passed = frozenset[str]  # the names of the earlier parts that an answer has passed
