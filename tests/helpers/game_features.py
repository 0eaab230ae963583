"""The situations that a scripted game of HW4 brings up. The public games must bring up every one."""

from rubacards.checks.hw4.referee import refereed
from rubamazzetto.rules.game import scores


def features(call, outcome):
    referee, failure = refereed(call, outcome)
    assert failure is None
    final = scores(referee.now)
    found = {("players", call.args["N"]), ("tie", final.count(max(final)) > 1), ("no stash", 0 in final)}
    for before, kind, _, _, move in referee.choices[1:]:
        who, hand, table = min(before.turn, 1), before.hand, before.table
        card = hand[move.card]
        facts = {
            "has a stash": bool(before.stashes[before.turn]),
            "card": move.card,
            "an earlier card of its value": card[0] in [value for value, _ in hand[: move.card]],
            "table size": min(len(table), 2),
            "uneven deal": not before.pile and len(set(map(len, before.hands))) > 2,
        }
        for t in move.table:
            facts["place"] = t == 0, t == len(table) - 1
            facts["two digits"] = t + len(before.hands) > 9
            facts["an earlier table card of its value"] = table[t][0] in [value for value, _ in table[:t]]
        for p in move.stashes:
            facts["victim"] = p, kind == "steal"
            facts["long stash"] = len(before.stashes[p]) > 4
            facts["an earlier stash of its value"] = any(
                stash and stash[-1][0] == card[0] and q != before.turn for q, stash in enumerate(before.stashes[:p])
            )
        if kind == "steal":
            facts["thief"] = before.turn
            facts["victim and table"] = move.stashes[0] == 0, not table
        if who == 0 or kind == "steal":
            found |= {(who, kind, bool(move.stashes), *fact) for fact in facts.items()}
    return found
