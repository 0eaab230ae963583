"""A Fault in a beginner's words."""

from .records import Call, Fault

STOPS = {
    "steps": "was still running after far more steps than it should need, so it was stopped. "
    "Look for a loop that never ends: what has to change for it to finish?",
    "time": "ran for far too long, so it was stopped. Look for a loop that never ends, or a huge calculation.",
    "blocked": "stood still, waiting for something, so it was stopped.",
    "recursion": "kept calling itself and never reached a base case, so it was stopped. "
    "Does every call get closer to a base case?",
    "memory": "built something that grew without limit, so it was stopped. Is a list being added to itself, "
    "or added to inside a loop that never ends?",
    "input": "called input() when there was nothing more to ask.",
    "exit": "tried to end the whole program. Use return to leave a function.",
    "died": "ended the Python process that was running it. Use return to leave a function.",
}

# The first entry whose type and words match explains an exception.
ERRORS = [
    (
        "NotImplementedError",
        "",
        "Put your own code in place of this line or, if your code is already there, delete the line.",
    ),
    ("IndexError", "pop from empty", "The list was already empty, so there was nothing to take from it."),
    ("IndexError", "", "An index is past the end. A list of n items has the indexes 0 to n - 1."),
    ("KeyError", "", "The dictionary has no such key. Is this the key that you meant?"),
    ("UnboundLocalError", "", "The variable is used before this function has given it a value."),
    ("NameError", "", "Python does not know this name. Check its spelling, and that it is set before this line."),
    ("ValueError", "invalid literal for int", "int() was given text that is not a whole number."),
    (
        "ValueError",
        "unpack",
        "A value does not have the expected number of parts. Is a list standing where one card should be?",
    ),
    ("ValueError", "not in list", "The list does not hold the item that was looked for."),
    ("ValueError", "empty range", "There is no number to choose from: the range is empty."),
    ("TypeError", "NoneType", "A value here is None. A function without `return` gives None, and so does append."),
    ("AttributeError", "NoneType", "A value here is None. A function without `return` gives None, and so does append."),
    ("TypeError", "concatenate str", "+ cannot join text and a number. Make the number text first, with str()."),
    ("TypeError", "'int' and 'str'", "A number meets text here. str() and int() turn one into the other."),
    ("TypeError", "'str' and 'int'", "Text meets a number here. input() gives text, which int() makes a number."),
    ("TypeError", "tuple'", "A whole card may be standing where one part is needed. card[0] is its value."),
    ("TypeError", "indices must be", "An index must be a whole number. Note that / gives a float and // does not."),
    ("TypeError", "not callable", "This name holds a value, not a function. Did a variable take a function's name?"),
    ("TypeError", "append() takes", "append takes one item. A tuple needs its own brackets: append((a, b))."),
    (
        "TypeError",
        "argument",
        "This call's arguments are not what the function takes. Check how many, and of what kind.",
    ),
    ("TypeError", "", "A value here is of the wrong kind. Print the values just before this line."),
    ("AttributeError", "", "This value has no such method. Print it, to see what kind of value it is."),
    ("ZeroDivisionError", "", "Something is divided by zero here."),
    ("SyntaxError", "", "Python cannot read this line. Check its brackets, quotes and colon, and the line above."),
    ("IndentationError", "", "This line is not lined up with its neighbours. Indent by four spaces a level."),
    ("TabError", "", "Tabs and spaces are mixed here. Indent by four spaces a level."),
    ("ModuleNotFoundError", "", "Only Python's standard library can be counted on. Hand in one file."),
    ("PermissionError", "", "Homework functions may not use other files, programs or the network."),
]


def what_happened(name: str, fault: Fault) -> str:
    if fault.kind == "error":
        return f"{name} stopped with an error: {fault.name}" + (f": {fault.message}" if fault.message else "")
    if fault.kind == "kit":
        return f"{name} calls {fault.name}, which belongs to the checks. It has to do that work itself."
    return f"{name} {STOPS[fault.kind]}"


def meaning(fault: Fault) -> str:
    if fault.kind != "error":
        return ""
    return next((text for name, words, text in ERRORS if name == fault.name and words in fault.message), "")


def where(fault: Fault) -> str:
    """'cell 12, line 4, in helper', or '' when no line of the student's is to blame."""
    if not fault.line:
        return ""
    place = f"{fault.file}, line {fault.line}" if fault.file else f"line {fault.line} of its cell"
    return f"{place}, in {fault.function}" if fault.function else place


def pasteable(name: str, call: Call, seeded: bool = False) -> str:
    """Python that repeats a call in a new cell."""
    lines = [f"{key} = {value!r}" for key, value in call.args.items()]
    if call.replies:
        lines.append(f"# Type: {', then '.join(map(repr, call.replies))}")
    if seeded:
        lines.append(f"import random; random.seed({call.seed})")
    return "\n".join([*lines, f"{name}({', '.join(call.args)})"])
