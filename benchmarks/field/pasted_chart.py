"""The usual chart for a Las Vegas shoe, which is not quite this table's game."""

#       2345678910A   D doubles or else hits, and d doubles or else stands
HARD = {
    9: "HDDDDHHHHH",
    10: "DDDDDDDDHH",
    11: "DDDDDDDDDH",
    12: "HHSSSHHHHH",
    **dict.fromkeys(range(13, 17), "SSSSSHHHHH"),
}
SOFT = {13: "HHHDDHHHHH", 14: "HHHDDHHHHH", 15: "HHDDDHHHHH", 16: "HHDDDHHHHH"}
SOFT |= {17: "HDDDDHHHHH", 18: "SddddSSHHH"}
SPLIT = {1: range(2, 12), 2: range(2, 8), 3: range(2, 8), 4: (5, 6), 6: range(2, 7)}
SPLIT |= {7: range(2, 8), 8: range(2, 12), 9: (2, 3, 4, 5, 6, 8, 9)}


def play(turn):
    if "split" in turn.legal and turn.dealer in SPLIT.get(turn.cards[0].value, ()):
        return "split"
    row = (SOFT if turn.soft else HARD).get(turn.total)
    code = row[turn.dealer - 2] if row else "S" if turn.total >= 17 else "H"
    if code in "Dd" and "double" in turn.legal:
        return "double"
    return "hit" if code in "HD" and "hit" in turn.legal else "stand"
