EXAMPLES = [["a = Tally(5)", "a.add(2)", "a.value()"]]


def inputs(random):
    steps = [f"{random.choice('ab')}.add({random.randint(1, 9)})" for _ in range(random.randint(0, 4))]
    return [f"a = Tally({random.randint(0, 9)})", "b = Tally(0)", *steps, "a.value()", "b.value()"]
