"""What fits on a napkin: no soft doubles, and only aces and eights are split."""


def play(turn):
    weak = turn.dealer <= 6
    if "split" in turn.legal and turn.cards[0].value in (1, 8):
        return "split"
    if "double" in turn.legal and turn.total in (10, 11) and turn.dealer <= 9:
        return "double"
    stands_from = 18 if turn.soft else 12 if weak else 17
    return "hit" if turn.total < stands_from and "hit" in turn.legal else "stand"
