"""Wrong answers to small exercises that any course might set, each with the name that it should get."""

import linecache
from random import Random

from rubaengine.checking.checks import Checks
from rubaengine.checking.comparing import Case, Job
from rubaengine.checking.frozen import Frozen, exercise_from
from support import CHECKS

MODELS = {
    "evens": lambda xs: [x for x in xs if x % 2 == 0],
    "unique": lambda xs: list(dict.fromkeys(xs)),
    "rising": sorted,
    "total": sum,
    "mean": lambda xs: sum(xs) / len(xs) if xs else 0,
    "largest": lambda xs: max(xs, default=None),
    "place": lambda xs: xs.index(max(xs)) if xs else None,
    "pairs": lambda xs: [(x, x + 1) for x in xs],
    "doubled": lambda xs: [2 * x for x in xs],
    "counts": lambda xs: {x: xs.count(x) for x in xs},
    "has_five": lambda xs: 5 in xs,
    "listed": lambda xs: ", ".join(map(str, xs)),
}
LOOP = "out = []\nfor x in xs:\n"
SWAP = "ys = xs[:]\nfor _ in ys:\n for i in range(len(ys) - 1):\n  if ys[i] > ys[i + 1]:\n"
# An exercise, the body of an answer, and its mistake.
FAULTS = [
    ("rising", "return xs[1:] + xs[:1]", "other-order"),
    ("rising", "return sorted(xs, reverse=True)", "order-reversed"),
    ("rising", "return tuple(sorted(xs))", "wrong-container"),
    ("rising", "return [sorted(xs)]", "nested-list"),
    ("rising", "return sorted(xs)[:-1]", "last-item-lost"),
    ("rising", "return sorted(xs)[1:]", "first-item-lost"),
    ("rising", "return sorted(set(xs))", "items-lost"),
    ("rising", "return sorted(xs + xs)", "items-doubled"),
    ("rising", "return [min(xs) for x in xs]", "items-replaced"),
    ("rising", "return [*sorted(xs), 0]", "one-too-many"),
    ("rising", "return xs", "gives-its-argument"),
    ("rising", "return len(xs)", "wrong-kind"),
    ("rising", "print(sorted(xs))", "prints-not-returns"),
    ("rising", "ys = xs[:]\nreturn ys.sort()", "none-of-a-method"),
    ("rising", "ys = xs[:]\nys.sort\nreturn ys", "never-called"),
    ("rising", "ys = xs[:]\nsorted(ys)\nreturn ys", "result-not-kept"),
    ("rising", "ys = xs\nys.sort()\nreturn ys", "second-name"),
    ("rising", "xs.sort()\nreturn xs", "changes-argument"),
    ("rising", SWAP + "   ys[i] = ys[i + 1]\n   ys[i + 1] = ys[i]\nreturn ys", "swap-overwrites"),
    ("rising", SWAP + "   a = ys[i]\n   b = ys[i + 1]\n   a, b = b, a\nreturn ys", "swaps-copies"),
    ("rising", "ys = sorted(xs)\nreturn [ys.pop[0] for _ in xs]", "square-brackets-on-call"),
    ("rising", "ys = sorted(xs)\nreturn [ys(i) for i in range(len(xs))]", "round-brackets-on-index"),
    ("evens", "return [x for x in xs if x % 2 == 0 or x > 4]", "items-extra"),
    ("evens", "return [x for x in xs if x % 2 == 0 and x > 8 - len(xs)]", "nothing-kept"),
    ("evens", "ys = xs[:]\nfor y in ys:\n if y % 2:\n  ys.remove(y)\nreturn ys", "changed-while-looped"),
    ("unique", LOOP + " if x not in out:\n  out += x\nreturn out", "adds-an-items-parts"),
    ("doubled", LOOP + " out.append(2 * x)\n return out", "return-in-loop"),
    ("doubled", "for x in xs:\n out = []\n out.append(2 * x)\nreturn out", "restarts-in-loop"),
    ("doubled", LOOP + " out.append(2 * xs[x])\nreturn out", "item-as-index"),
    ("doubled", LOOP + " out.append(2 * x)\n break\nreturn out", "returns-too-early"),
    ("doubled", "return [x + 11 for x in xs]", "wrong-values"),
    ("doubled", "return [str(2 * x) for x in xs]", "text-for-value"),
    ("doubled", "return [(x, 2 * x) for x in xs]", "whole-for-part"),
    ("pairs", "return [x + 1 for x in xs]", "part-for-whole"),
    ("pairs", "return [y for x in xs for y in (x, x + 1)]", "taken-apart"),
    ("total", "return sum(xs) + 1", "one-too-high"),
    ("total", "return sum(xs) - 1", "one-too-low"),
    ("total", "return 3 * sum(xs) + 2", "too-high"),
    ("total", "return -2 - sum(xs)", "too-low"),
    ("total", "return sum(set(xs))", "only-repeats-xs"),
    ("total", "return 7", "always-the-same"),
    ("total", "n = 0\nfor x in xs:\n n =+ x\nreturn n", "equals-plus"),
    ("total", "n = 0\nfor x in xs:\n n == n + x\nreturn n", "compares-not-assigns"),
    ("total", "return sum(xs[i] for i in range(len(xs + 1) - 1))", "sum-inside-len"),
    ("mean", "return sum(xs) // len(xs) if xs else 0", "fraction-lost"),
    ("mean", "return 0 if xs == 0 else sum(xs) / len(xs)", "list-compared-with-number"),
    ("mean", "return sum(xs) / len(xs)", "divides-by-zero"),
    ("largest", "return xs.index(max(xs)) if xs else None", "index-for-value"),
    ("place", "return max(xs) if xs else None", "value-for-index"),
    ("counts", "return {x: 1 for x in xs}", "wrong-entries"),
    ("counts", "d = {}\nn = 0\nfor x in xs:\n for y in xs:\n  n += x == y\n d[x] = n\nreturn d", "not-restarted"),
    ("has_five", "return 5 not in xs", "opposite"),
    ("has_five", "return any(x == 5 or 55 for x in xs)", "or-without-comparison"),
    ("listed", "return ' '.join(map(str, xs))", "spacing"),
    ("listed", "return ', '.join('{x}' for x in xs)", "missing-f"),
    ("listed", "return ', '.join(f'<{x}>' for x in xs)", "text-extra"),
    ("listed", "return ', '.join(str(x + 1) for x in xs)", "number-in-text"),
    ("doubled", "return [y + 20 for x in xs for y in xs]", "too-many-items"),
    ("doubled", "return [x + 20 for x in xs[::2]]", "too-few-items"),
    ("has_five", "return 5 in xs or sum(xs) % 5 == 1", "too-easily-true"),
    ("has_five", "return 5 in xs and sum(xs) % 4 != 2", "too-easily-false"),
    ("total", "return -sum(xs) if sum(xs) % 3 else sum(xs) + 2", "wrong-sign"),
    ("total", "return sum(xs) + (-0.5) ** sum(xs) / 3", "not-whole"),
    ("largest", "return max(xs)", "empty-list"),
    ("total", "return {}[len(xs)]", "missing-key"),
    ("total", "return xs.index(-1)", "missing-item"),
    ("total", "return xs - 1", "list-for-number"),
    ("total", "return xs + (1,)", "joins-an-item"),
    ("total", "return xs[len(xs) / 2]", "fraction-for-whole"),
    ("total", "return len + 1", "function-as-value"),
    ("total", "return xs[0][0]", "has-no-parts"),
    ("total", "return 2(len(xs))", "not-a-function"),
    ("total", "tuple(xs)[0] = 1", "cannot-be-changed"),
    ("total", "return xs.add(1) + 1", "no-such-method"),
    ("total", "return len(xs, 1)", "wrong-arguments"),
    ("total", "a, b, c, d, e, f, g = xs", "wrong-unpacking"),
    ("total", "return int(str(xs))", "not-a-number"),
]


def checks_for(name):
    """With the cases from the smallest up, as a file of inputs gives them."""
    rng = Random(name)
    lists = {repr(xs): xs for size in range(6) for xs in ([rng.randrange(9) for _ in range(size)] for _ in range(25))}
    cases = [Case({"xs": xs}, MODELS[name](xs)) for xs in lists.values()]
    exercise, _ = exercise_from(Frozen(name, "(xs)", ("cases",), Job(), 20_000, cases, []))
    checks: Checks = CHECKS["hw3"]
    return checks._replace(outline=checks.outline._replace(entries={name: name}), exercises={name: exercise})


def namespace_for(name, body):
    source = f"def {name}(xs):\n" + "".join(f" {line}\n" for line in body.split("\n"))
    linecache.cache["<cell>"] = (0, None, source.splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec"), namespace := {"__name__": "__main__"})
    return namespace
