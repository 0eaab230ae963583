"""The usual cures for the usual faults, as patterns. A name of one letter stands for any expression."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from ..core.rewriting import filled, parsed, parts_of

Cures = Mapping[str, Sequence[str]]

LIKELY: Cures = {
    "range(e)": ("range(e - 1)", "range(e + 1)", "range(1, e)", "range(1, e + 1)"),
    "range(len(e))": ("e",),
    "range(n, e)": ("range(n, e - 1)", "range(n, e + 1)", "range(e)", "range(n, e, -1)", "range(n + 1, e)"),
    "range(1, e + 1)": ("range(e)",),
    "range(n, e, k)": ("range(n - 1, e, k)", "range(n, e - 1, k)", "range(n, e)"),
    "e + 1": ("e",),
    "e - 1": ("e",),
    "len(e)": ("len(e) - 1",),
    "e[0]": ("e[-1]",),
    "e[-1]": ("e[0]",),
    "e[:n]": ("e[: n + 1]",),
    "e[n:]": ("e[n + 1 :]",),
    "e.pop()": ("e.pop(0)", "e[-1]"),
    "e.insert(n, k)": ("e.insert(k, n)",),
    "e.append(n, k)": ("e.append((n, k))",),
    "e.split(' ')": ("e.split()",),
    "e.randint(n, k)": ("e.randint(n, k - 1)",),
    "e.randrange(k)": ("e.randrange(k + 1)",),
    "e.randrange(n, k)": ("e.randrange(n, k + 1)",),
    "e == []": ("len(e) == 0",),
    "e == ()": ("len(e) == 0",),
    "e == None": ("len(e) == 0",),
    "e.sort()": ("e.sort(reverse=True)",),
    "sorted(e)": ("sorted(e, reverse=True)",),
    "e.sort(key=k)": ("e.sort(key=k, reverse=True)",),
    "sorted(e, key=k)": ("sorted(e, key=k, reverse=True)",),
    "e / n": ("e // n",),
    "e // n": ("e / n",),
}
POSSIBLE: Cures = {
    "[]": ("{}",),
    "{}": ("[]",),
    "()": ("[]",),
    "'True'": ("True",),
    "'False'": ("False",),
    "'None'": ("None",),
    "'-1'": ("-1",),
    "' '": ("''",),
    "range(e)": ("range(len(e))",),
    "range(len(e))": ("range(len(e) - 1, -1, -1)",),
    "tuple(e, n)": ("(e, n)",),
    "e > n": ("e[0] > n[0]", "e[1] > n[1]"),
    "e < n": ("e[0] < n[0]", "e[1] < n[1]"),
    "e == n": ("e[0] == n", "e[1] == n", "e in n"),
    "e is n": ("e == n",),
    "e is not n": ("e != n",),
    "e + n": ("str(e) + n", "e + str(n)", "e + [n]", "e + (n,)"),
    "n += e": ("n += str(e)", "n += (e,)"),
    "e ^ 2": ("e * e",),
    "e * 2": ("e * e",),
    "e[-1]": ("e.pop()",),
    "e[0]": ("e.pop(0)",),
    "e.append(n)": ("e.insert(0, n)",),
    "e.insert(0, n)": ("e.append(n)",),
    "e.sort(key=k)": ("e.sort(key=lambda each: each[1])",),
    "e.sort()": ("e.sort(key=lambda each: each[1])", "e.sort(key=lambda each: each[1], reverse=True)"),
    "sorted(e)": ("sorted(e, key=lambda each: each[1])", "sorted(e, key=lambda each: each[1], reverse=True)"),
    "e.remove(e[n])": ("e.pop(n)",),
    "e.choice(n)": ("e.randrange(len(n))",),
    "max(e)": ("e.index(max(e))", "max(e, key=e.get)", "max(e, key=len)"),
    "str(e)": ("chr(e)", "''.join(e)"),
    "min(e)": ("e.index(min(e))",),
    "e[-n]": ("e[-n - 1]",),
    "e[n][k]": ("e[k][n]",),
    "e + n / k": ("(e + n) / k",),
    "e + n // k": ("(e + n) // k",),
    "e + n % k": ("(e + n) % k",),
    "None": ("[]", "0"),
    "[e, n]": ("[(e, n)]",),
    "e[n] = k": ("e.append(k)", "e[k] = n"),
    "e[n] += k": ("e[n] = e.get(n, 0) + k",),
    "e[n] = e[n] + k": ("e[n] = e.get(n, 0) + k",),
    "e[n].append(k)": ("e.setdefault(n, []).append(k)",),
    "e[n].extend(k)": ("e.setdefault(n, []).extend(k)",),
    "e[n] = []": ("del e[n]",),
    "e.append(n + k)": ("e.extend(n + k)",),
    "return e": ("return tuple(e)", "return ''.join(e)"),
}


@cache
def _for_nodes_like(kind: str, likely: bool) -> list[tuple[str, Sequence[str]]]:
    forms = (LIKELY if likely else POSSIBLE).items()
    return [(form, cures) for form, cures in forms if type(parsed(form)).__name__ == kind]


def cured(node: ast.AST, likely: bool) -> Iterator[Any]:
    for form, cures in _for_nodes_like(type(node).__name__, likely):
        if (parts := parts_of(node, form)) is not None:
            yield from (filled(cure, node, **parts) for cure in cures)
