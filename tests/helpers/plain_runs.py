"""Answers a quiz's question by running the code as Python would, with nothing of the kit's in between."""

import io
import sys
from collections import Counter
from contextlib import redirect_stdout
from functools import cache
from unittest.mock import patch

from answers import answered

FILE, MOST_LINES = "<the hand-in>", 2000


class Enough(BaseException):
    pass


@cache
def _given(homework):
    return compile(answered(homework), "<given>", "exec")


def _bare(value):
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_bare, value))
    return value


def written(value):
    """A named tuple is a tuple."""
    return repr(_bare(value))


def plain_run(homework, source, python, replies):
    """What happened: lines, calls, and how it ended."""
    seen = {"lines": Counter(), "calls": []}
    calls, replies = {}, list(replies)

    def typed(prompt=""):
        if not replies:
            seen["still asking"] = True
            raise Enough
        return replies.pop(0)

    def trace(frame, event, arg):
        code = frame.f_code
        if code.co_filename != FILE or code.co_name.startswith("<"):
            return None
        if event == "call":
            arguments = {name: written(frame.f_locals[name]) for name in code.co_varnames[: code.co_argcount]}
            seen["calls"].append(calls.setdefault(frame, {"name": code.co_name, "arguments": arguments}))
        elif event == "line":
            seen["lines"][frame.f_lineno] += 1
            if seen["lines"].total() > MOST_LINES:
                raise Enough
        elif event == "return":
            calls[frame] |= {
                "result": written(arg),
                "variables": {name: written(v) for name, v in frame.f_locals.items()},
            }
        return trace

    namespace = {"__name__": "__main__"}
    *setting, call = python.split("\n")
    with patch("builtins.input", typed):
        with redirect_stdout(io.StringIO()):
            for code in (_given(homework), compile(source, FILE, "exec"), "\n".join(setting)):
                exec(code, namespace)
        with redirect_stdout(io.StringIO()) as printed:
            try:
                sys.settrace(trace)
                seen["result"] = written(eval(call, namespace))
            except (Exception, Enough) as error:
                seen["error"] = error
            finally:
                sys.settrace(None)
    return seen | {"printed": printed.getvalue(), "namespace": namespace}


def _error_line(error):
    lines, entry = [], error.__traceback__
    while entry:
        lines += [entry.tb_lineno] * (entry.tb_frame.f_code.co_filename == FILE)
        entry = entry.tb_next
    return lines[-1]


def plain_answer(homework, source, python, replies, question):
    if question.kind == "removal":
        lines = source.split("\n")
        line = lines[question.number - 1]
        lines[question.number - 1] = line[: len(line) - len(line.lstrip())] + "pass"
        source = "\n".join(lines)
    seen = plain_run(homework, source, python, replies)
    calls = [call for call in seen["calls"] if call["name"] == question.function]
    error = seen.get("error")
    return {
        "result": lambda: seen["result"],
        "removal": lambda: seen["result"],
        "printed": lambda: seen["printed"].rstrip("\n"),
        "changed": lambda: written(seen["namespace"][question.name]),
        "error": lambda: f"At line {_error_line(error)}: {type(error).__name__}: {error}",
        "asks again": lambda: "It is still asking." * seen["still asking"],
        "inner result": lambda: calls[question.number - 1]["result"],
        "argument": lambda: calls[question.number - 1]["arguments"][question.name],
        "count": lambda: str(seen["lines"][question.number]),
        "variable": lambda: calls[0]["variables"][question.name],
    }[question.kind]()
