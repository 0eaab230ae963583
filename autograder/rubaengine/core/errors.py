"""A Fault in a beginner's words. Nothing else reads Python's own messages, which are all the detail that it gives."""

import re
from enum import Enum

from .arrays import as_python, libraries_in
from .calls import Call, Fault, Stop

STOPS = {
    Stop.STEPS: "was still running after far more steps than it should need, so it was stopped. "
    "Look for a loop that never ends: what has to change for it to finish?",
    Stop.TIME: "ran for far too long, so it was stopped. Look for a loop that never ends, or a huge calculation.",
    Stop.BLOCKED: "stood still, waiting for something, so it was stopped.",
    Stop.RECURSION: "kept calling itself and never reached a base case, so it was stopped. "
    "Does every call get closer to a base case?",
    Stop.MEMORY: "built something that grew without limit, so it was stopped. Is a list being added to itself, "
    "or added to inside a loop that never ends?",
    Stop.INPUT: "called input() when there was nothing more to ask.",
    Stop.EXIT: "tried to end the whole program. Use return to leave a function.",
    Stop.DIED: "ended the Python process that was running it. Use return to leave a function.",
}

# The first entry whose type and words match explains an exception.
ERRORS = [
    ("NotImplementedError", "", "Put your own code in place of that line or, if it is already there, delete the line."),
    ("IndexError", "empty", "The list is empty here, with nothing to take. Are there more pops than it had items?"),
    ("IndexError", "", "An index is past the end. A list of n items has the indexes 0 to n - 1."),
    ("KeyError", "", "The dictionary has no such key. Is this the key that you meant?"),
    ("UnboundLocalError", "", "The variable is used before this function has given it a value."),
    ("NameError", "", "Python does not know this name. Check its spelling, and that it is set before this line."),
    ("ValueError", "invalid literal for int", "int() was given text that is not a whole number."),
    (
        "ValueError",
        "unpack",
        "A value has more or fewer parts than are expected of it. Is it a whole list, where one item is needed?",
    ),
    ("ValueError", "not in list", "The list does not hold the item that was looked for."),
    ("ValueError", "is an empty", "The list is empty here, so it has no largest or smallest item."),
    ("ValueError", "is empty", "The list is empty here, so it has no largest or smallest item."),
    ("ValueError", "empty range", "There is no number to choose from: the range is empty."),
    ("TypeError", "NoneType", "A value here is None. A function without `return` gives None, and so does append."),
    ("AttributeError", "NoneType", "A value here is None. A function without `return` gives None, and so does append."),
    ("TypeError", "concatenate str", "+ cannot join text and a number. Make the number text first, with str()."),
    ("TypeError", "'int' and 'str'", "A number meets text here. str() and int() turn one into the other."),
    ("TypeError", "'str' and 'int'", "Text meets a number here. input() gives text, which int() makes a number."),
    ("TypeError", "'tuple' object does", "A tuple cannot be changed. Replace the whole of it."),
    ("TypeError", "'str' object does", "Text cannot be changed. Build new text instead."),
    ("TypeError", "slices, not tuple", "The index here is a tuple. It must be a place: 0, 1, 2..."),
    ("TypeError", "slices, not float", "An index must be a whole number. Note that / gives a float and // does not."),
    ("TypeError", "'float' object", "A whole number is needed here. Note that / gives a float and // does not."),
    ("TypeError", "slice indices", "A slice needs whole numbers. Note that / gives a float and // does not."),
    ("TypeError", "indices must be", "An index must be a whole number. Print the one that is used here."),
    ("TypeError", "concatenate list", "+ joins two lists. To add one item, put it in brackets: L + [item]."),
    ("TypeError", "not subscriptable", "This value has no parts. Is there one [...] too many, or is it only an index?"),
    ("TypeError", "'int' and 'tuple'", "A tuple meets a number here. Which of its parts do you want?"),
    ("TypeError", "'tuple' and 'int'", "A tuple meets a number here. Which of its parts do you want?"),
    ("TypeError", "'list' and 'int'", "A list meets a number here. Do you want its len(...), or one of its items?"),
    ("TypeError", "concatenate tuple", "A tuple is added to here. To reach the next item, loop over the indexes."),
    (
        "TypeError",
        "'int' object is not iterable",
        "One number cannot be looped over. Do you want range(...), or a list?",
    ),
    ("TypeError", "'list' object cannot be", "A list stands where a number is needed. Do you want its len(...)?"),
    ("TypeError", "not callable", "This name holds a value, not a function. Did a variable take a function's name?"),
    ("TypeError", "append() takes", "append takes one item. A tuple needs its own brackets: append((a, b))."),
    (
        "TypeError",
        "argument",
        "This call's arguments are not what the function takes. Check how many, and of what kind.",
    ),
    ("TypeError", "", "A value here is of the wrong kind. Print the values just before this line."),
    (
        "AttributeError",
        "module '",
        "The module has nothing of this name here. Is it misspelt, or only in a newer Python?",
    ),
    (
        "AttributeError",
        "'builtin_function_or_method' object",
        "This name holds a function here. Are its brackets missing? Or, if it should be a module, did a line such as "
        "`from random import *` take its name? Then delete that line, and run `import random` again.",
    ),
    ("AttributeError", "", "This value has no such method. Print it, to see what kind of value it is."),
    ("ZeroDivisionError", "", "Something is divided by zero here."),
    ("SyntaxError", "", "Python cannot read this line. Check its brackets, quotes and colon, and the line above."),
    ("IndentationError", "", "This line is not lined up with its neighbours. Indent by four spaces a level."),
    ("TabError", "", "Tabs and spaces are mixed here. Indent by four spaces a level."),
    ("ModuleNotFoundError", "", "The grader has only the one file that you hand in. Copy what you need into it."),
    ("ImportError", "", "The module has nothing of this name here. Is it misspelt, or only in a newer Python?"),
    ("RuntimeError", "changed size", "The loop goes through a dictionary or set, and changes it at the same time."),
    ("AssertionError", "", "An assert found its condition false."),
]


class Cause(Enum):
    """What lies behind an exception: a pattern for its type and its message."""

    UNKNOWN_NAME = r"NameError|UnboundLocalError"
    NONE_AS_A_VALUE = r"(Type|Attribute)Error: .*NoneType"
    PAST_THE_END = r"IndexError(?!.*empty)"
    MISSING_NUMBER_KEY = r"KeyError: \d+$"
    TEXT_AND_NUMBER = r"TypeError: .*(\bstr\b.*\bint\b|\bint\b.*\bstr\b|slices, not str)"
    TUPLE_AND_NUMBER = r"TypeError: (?=.*'tuple')(?=.*'int')"
    TUPLE_AS_AN_INDEX = r"TypeError: .*slices, not tuple"
    NOTHING_TO_TAKE = r"IndexError.*empty|ValueError: .*(is an empty|is empty)"
    MISSING_KEY = r"KeyError"
    MISSING_ITEM = r"ValueError: .*(not in (list|tuple)|substring not found)"
    ROW_AND_NUMBER = (
        r"TypeError: ((?!.*concatenate)(?=.*'(list|tuple)')(?=.*'(int|float)')"
        r"|'(list|tuple)' object cannot be interpreted|.*slices, not (list|tuple))"
    )
    ROW_AND_ITEM = r"TypeError: can only concatenate"
    FRACTION = r"TypeError: (.*slices, not float|'float' object cannot be interpreted)"
    FUNCTION_AS_A_VALUE = r"(Type|Attribute)Error: .*('builtin_function_or_method'|'function'|'method')"
    NO_PARTS = (
        r"TypeError: .*'?(int|float|bool)'? (object is not (subscriptable|iterable)|has no len|is not iter|object$)"
    )
    NO_FUNCTION = r"TypeError: .*not callable"
    FIXED = r"TypeError: '(tuple|str)' object does"
    NO_METHOD = r"AttributeError: '(list|tuple|str|int|dict|set|range|float)' object has no"
    ARGUMENTS = r"TypeError: .*(takes .*argument|missing \d+ required|expected .*\d+ argument)"
    UNPACKING = r"ValueError: .*unpack"
    NO_NUMBER = r"ValueError: (invalid literal for int|could not convert string)"
    BY_ZERO = r"ZeroDivisionError"
    UNFINISHED_STATEMENT = r"\w+Error: .*(never closed|triple-quoted|unexpected EOF)"


def causes_of(error: Fault | Exception) -> set[Cause]:
    text = f"{error.name}: {error.message}" if isinstance(error, Fault) else f"{type(error).__name__}: {error}"
    return {cause for cause in Cause if re.match(cause.value, text)}


def what_happened(name: str, fault: Fault) -> str:
    if fault.name == "NotImplementedError":
        return f"{fault.function or name} is not finished: it reached a line that says raise NotImplementedError()."
    if fault.kind == Stop.ERROR:
        return f"{name} stopped with an error: {fault.name}" + (f": {fault.message}" if fault.message else "")
    if fault.kind == Stop.KIT:
        return f"{name} calls {fault.name}, which belongs to the checks. It has to do that work itself."
    return f"{name} {STOPS[fault.kind]}"


def meaning(fault: Fault) -> str:
    if fault.kind != Stop.ERROR:
        return ""
    if fault.denied:
        return "Homework functions may not use other files, programs or the network."
    return next((text for name, words, text in ERRORS if name == fault.name and words in fault.message), "")


def where(fault: Fault) -> str:
    """'cell 12, line 4, in total', or '' when no line of the student's is to blame."""
    if not fault.line:
        return ""
    place = f"{fault.file}, line {fault.line}" if fault.file else f"line {fault.line} of its cell"
    return f"{place}, in {fault.function}" if fault.function else place


def assignments(call: Call) -> list[str]:
    """Lines that give a call's arguments their names."""
    imports = [f"import {library}" for library in libraries_in(call.args)] if call.has_arrays else []
    return [*imports, *(f"{key} = {as_python(value)}" for key, value in call.args.items())]
