"""Basic strategy as rules, with a slip: it counts a 7 among the dealer's weak cards."""


def play(turn):
    total, dealer, legal = turn.total, turn.dealer, turn.legal
    if "split" in legal:
        card = turn.cards[0].value
        if card in (1, 8) or (card in (2, 3, 6, 7) and dealer <= 7) or (card == 9 and dealer <= 6):
            return "split"
    if "double" in legal:
        if turn.soft and 15 <= total <= 18 and 4 <= dealer <= 6:
            return "double"
        if not turn.soft and 9 <= total <= 11 and dealer < (7 if total == 9 else total):
            return "double"
    if turn.soft:
        wants_card = total <= 17 or (total == 18 and dealer >= 9)
    else:
        wants_card = total <= 11 or (total <= 16 and dealer > 7)
    return "hit" if wants_card and "hit" in legal else "stand"
