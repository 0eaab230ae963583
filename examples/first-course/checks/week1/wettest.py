EXAMPLES = [{"path": "rain.csv"}]


def inputs(random):
    days = ["Mon", "Tue", "Wed", "Thu", "Fri"][: random.randint(1, 5)]
    rows = "".join(f"{day},{random.randint(0, 15)}\n" for day in days)
    return {"path": "week.csv", "files": {"week.csv": "day,mm\n" + rows}}
