EXAMPLES = [["Ada", 2]]


def inputs(random):
    return [random.choice(["Ada", "Bo", "Grace Hopper"]), random.randint(0, 9)]
