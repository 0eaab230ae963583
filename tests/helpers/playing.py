"""A student's functions and the card table, with no kernel and no browser."""

import linecache


def defined(source):
    """The last function in a cell, whose lines can be looked up as a kernel's can."""
    namespace, cell, name = {"__name__": "__main__"}, f"import random\n{source}", f"<cell {hash(source)}>"
    linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
    exec(compile(cell, name, "exec"), namespace)
    return list(namespace.values())[-1]


def click(table, do, **details):
    table._on_click({"do": do, "turns": table._state["turns"], **details})
    return table._state


def watched(table):
    while table._state["waiting"]:
        click(table, "step")
    return table._state
