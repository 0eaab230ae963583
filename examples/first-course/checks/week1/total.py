EXAMPLES = [{"numbers": [1, 2, 3]}, {"numbers": []}]


def inputs(random):
    return {"numbers": [random.randint(-20, 20) for _ in range(random.randint(0, 8))]}
