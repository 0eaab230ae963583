"""The exercises that `ruba new` writes, for the instructor to replace."""

from typing import NamedTuple

from rubaengine.core.outline import Target


class Example(NamedTuple):
    task: str
    answer: str
    inputs: str  # its file in checks/, after the first line
    given: str = ""  # a cell above the answer


_FUNCTION = Example(
    """### Exercise: `{name}`

Return the sum of the numbers in the list `numbers`, and leave the list as it is. `{name}([1, 2, 3])` is 6, and \
`{name}([])` is 0.

Leave the `def` line exactly as it is.""",
    '''def {name}(numbers):
    """Return the sum of the numbers."""
    {begin}
    so_far = 0
    for number in numbers:
        so_far = so_far + number
    return so_far
    {end}''',
    '''# Tried first. Put here the notebook's examples, and any rare case that matters.
EXAMPLES = [{"numbers": [1, 2, 3]}, {"numbers": []}]


def inputs(random):
    """One random case: a value for each of the function's parameters."""
    return {"numbers": [random.randint(-20, 20) for _ in range(random.randint(0, 8))]}
''',
)
_SCRIPT = Example(
    """### Exercise: `{name}`

Ask for a name, and then for a whole number. Print `Hello, Ada!`, with that name, that many times. Word your \
questions as you like.

Keep the cell's first line, and run the cell before you check it.""",
    """### SCRIPT {name}
{begin}
who = input("Your name? ")
times = int(input("How many times? "))
for turn in range(times):
    print(f"Hello, {{who}}!")
{end}""",
    '''# Tried first. Each case is the replies to input(), in turn.
EXAMPLES = [["Ada", 2]]


def inputs(random):
    """One random case."""
    return [random.choice(["Ada", "Bo", "Grace Hopper"]), random.randint(0, 9)]
''',
)
_VARIABLE = Example(
    """### Exercise: `{name}`

Set `{name}` to the area of a rectangle with this `width` and `height`. Use those names, since the check runs your \
cell again with other values.

Keep the cell's first line.""",
    """### VARIABLE {name} FROM width, height
{begin}
{name} = width * height
{end}""",
    '''# Tried first. Each case has a value for each variable after FROM, in the answer cell's first line.
EXAMPLES = [{"width": 3, "height": 4}]


def inputs(random):
    """One random case."""
    return {"width": random.randint(0, 50), "height": random.randint(0, 50)}
''',
    "width = 3\nheight = 4",
)
_CLASS = Example(
    """### Exercise: `{name}`

`{name}(start)` keeps a count, which begins at `start`. `add(amount)` raises it by that much, and `value()` \
returns it.""",
    """class {name}:
    def __init__(self, start):
        {begin}
        self.count = start
        {end}

    def add(self, amount):
        {begin}
        self.count = self.count + amount
        {end}

    def value(self):
        {begin}
        return self.count
        {end}""",
    '''# Tried first. Each case is a list of steps, and each step is a line of Python.
EXAMPLES = [["a = $name(5)", "a.add(2)", "a.value()"]]


def inputs(random):
    """One random case. With two objects, it shows if they share what each should have for itself."""
    steps = [f"{random.choice('ab')}.add({random.randint(1, 9)})" for _ in range(random.randint(0, 4))]
    return [f"a = $name({random.randint(0, 9)})", "b = $name(0)", *steps, "a.value()", "b.value()"]
''',
)
EXAMPLES = {Target.FUNCTION: _FUNCTION, Target.SCRIPT: _SCRIPT, Target.VARIABLE: _VARIABLE, Target.CLASS: _CLASS}
