"""Names a fault from the exception that it raised. The question is what core/errors.py says that it means."""

import re

from ...core.calls import Fault
from ...core.errors import Cause, causes_of
from ...core.results import Mistake

# The first that fits.
_BY_CAUSE = (
    (
        Cause.UNKNOWN_NAME,
        "unknown-name",
        Mistake(
            "A name is used before it has a value.",
            "Is it spelt the same everywhere, and set on every path, even if a loop runs no times?",
        ),
    ),
    (
        Cause.NONE_AS_A_VALUE,
        "none-as-value",
        Mistake(
            "None is used as if it were a value.",
            "Which call gives None? append does, and so does a function with no return.",
        ),
    ),
    (
        Cause.PAST_THE_END,
        "index-past-end",
        Mistake(
            "An index is outside its list.", "What is the last valid one? How far does yours go, and can it be below 0?"
        ),
    ),
    (
        Cause.TEXT_AND_NUMBER,
        "text-as-number",
        Mistake(
            "Text stands where a number is needed, or a number where text is.",
            "Is a str() or an int() missing? Or, if the text is in [ ], should that list be a dictionary?",
        ),
    ),
    (Cause.NOTHING_TO_TAKE, "empty-list", Mistake("Something is taken from a list that is empty.")),
    (Cause.MISSING_KEY, "missing-key", Mistake("A key is looked up that the dictionary does not have.")),
    (Cause.MISSING_ITEM, "missing-item", Mistake("An item is looked for that is not there.")),
    (Cause.ROW_AND_NUMBER, "list-for-number", Mistake("A list or a tuple stands where a number is needed.")),
    (Cause.ROW_AND_ITEM, "joins-an-item", Mistake("+ is given two different kinds of thing to join.")),
    (Cause.FRACTION, "fraction-for-whole", Mistake("A float stands where a whole number is needed.")),
    (Cause.FUNCTION_AS_A_VALUE, "function-as-value", Mistake("A function is used as if it were its result.")),
    (Cause.NO_PARTS, "has-no-parts", Mistake("A single value is used as if it were a list.")),
    (Cause.NO_FUNCTION, "not-a-function", Mistake("Something is called that is not a function.")),
    (Cause.FIXED, "cannot-be-changed", Mistake("A tuple or a text is changed, which Python does not allow.")),
    (Cause.NO_METHOD, "no-such-method", Mistake("A value is asked for a method that its kind does not have.")),
    (Cause.ARGUMENTS, "wrong-arguments", Mistake("A call has too many arguments, or too few.")),
    (Cause.UNPACKING, "wrong-unpacking", Mistake("A value is shared out among too many names, or too few.")),
    (Cause.NO_NUMBER, "not-a-number", Mistake("Text that is no number is turned into one.")),
    (Cause.BY_ZERO, "divides-by-zero", Mistake("It divides by zero.", "In which case can the divisor be 0?")),
)
MISTAKES = {mistake: words for _, mistake, words in _BY_CAUSE} | {
    "name-taken": Mistake(
        "A variable has the name of the function that it calls, and so hides it.", "What else could it be called?"
    ),
}


def crash(fault: Fault) -> str | None:
    if fault.name == "UnboundLocalError" and re.match(r"(\w+) *= *\1\(", fault.source):
        return "name-taken"
    causes = causes_of(fault)
    return next((mistake for cause, mistake, _ in _BY_CAUSE if cause in causes), None)
