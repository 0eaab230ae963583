"""The exercise that `ruba new` writes, for the instructor to replace."""

TASK = """### Exercise: `{name}`

Return the sum of the numbers in the list `numbers`, and leave the list as it is. `{name}([1, 2, 3])` is 6, and \
`{name}([])` is 0.

Leave the `def` line exactly as it is."""
ANSWER = '''def {name}(numbers):
    """Return the sum of the numbers."""
    {begin}
    so_far = 0
    for number in numbers:
        so_far = so_far + number
    return so_far
    {end}'''
