EXAMPLES = [{"width": 3, "height": 4}]


def inputs(random):
    return {"width": random.randint(0, 50), "height": random.randint(0, 50)}
