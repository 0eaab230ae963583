"""What IPython runs although Python does not: pasted prompts, and code under a magic, as exports write it."""

import ast
import re
import textwrap
import warnings
from contextlib import suppress

RUN_THEIR_CODE = ("time", "capture", "prun")  # magics after which a definition stands
_FIRST_PROMPT = r">>>|In \[\d+\]:"
_PROMPTED = re.compile(rf"^(?:{_FIRST_PROMPT})(?: |$)", re.MULTILINE)
_PROMPT = re.compile(rf"^(?:{_FIRST_PROMPT}|\.\.\.| *\.{{3,}}:)(?: |$)", re.MULTILINE)
_COMMENTED_OUT = re.compile(
    r"(^# Commented out IPython magic to ensure Python compatibility\.\n"
    rf"# %%(?:{'|'.join(RUN_THEIR_CODE)})\b.*\n)((?:#.*(?:\n|\Z))+)",
    re.MULTILINE,
)


def _is_python(source: str) -> bool:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        ast.parse(source)
        return True
    return False


def without_prompts(source: str) -> str:
    """Every line keeps its number. In code that Python can read, a prompt is part of a docstring, and stays."""
    if ">>>" not in source and "In [" not in source:
        return source
    flush = textwrap.dedent(source)
    return _PROMPT.sub("", flush) if _PROMPTED.search(flush) and not _is_python(flush) else source


def uncommented(script: str) -> str:
    """Colab's export turns the whole of a cell under %%time into comments."""
    return _COMMENTED_OUT.sub(lambda found: found[1] + re.sub(r"(?m)^# ?", "", found[2]), script)


def code_under_a_magic(node: ast.stmt) -> str | None:
    """Jupyter's export writes it as a text, in a call of get_ipython()."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(ast.Call(ast.Name("get_ipython")), "run_cell_magic" | "run_line_magic"),
                [ast.Constant(magic), *_, ast.Constant(str(code))],
            )
        ) if magic in RUN_THEIR_CODE:
            return code
    return None
