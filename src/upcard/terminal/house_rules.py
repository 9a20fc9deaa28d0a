"""A table's rules in words, as a card on the table would give them."""

from upcard.game.cards import DECK
from upcard.game.payouts import INSURANCE_PAYS
from upcard.game.rules import Rules
from upcard.text import counted

#: What each key means, for ``upcard rules``.
MEANINGS = {
    "decks": "Decks in the shoe, 1 to 12",
    "reshuffle_below": "Shuffle once fewer cards are left",
    "shuffle": "secure, or classic (guessable)",
    "hit_soft_17": "The dealer draws to soft 17",
    "dealer_peeks": "A dealer blackjack ends a round at once",
    "blackjack_pays": "3:2, 6:5, 1:1 or none",
    "double_on": "any, 9-11 or 10-11 (hard totals)",
    "double_after_split": "A split hand may double",
    "double_any_cards": "Three or more cards may double",
    "double_for_less": "The player names the added stake",
    "max_hands": "Hands after splitting, 1 to 4",
    "split_aces": "Aces may be split",
    "resplit_aces": "Split aces may be split again",
    "hit_split_aces": "Split aces may draw more cards",
    "surrender": "none, or late (needs a peek)",
    "insurance": "Offered under an ace",
    "seats": "Seats at the table, 1 to 7",
    "chips": "Chips at the start",
    "min_bet": "The least bet",
    "max_bet": "The greatest bet, or none",
}


def house_rules(rules: Rules) -> str:
    """Everything that a player needs to know before betting, in one short paragraph."""
    every_round = rules.reshuffle_below >= len(DECK) * rules.decks
    shuffles = " The cards are shuffled after every round." * every_round
    return f"{rules_of_play(rules)}{shuffles} Bets are {bet_range(rules)}."


def bet_range(rules: Rules) -> str:
    return f"{rules.min_bet:,} " + ("or more" if rules.max_bet is None else f"to {rules.max_bet:,}")


def rules_of_play(rules: Rules) -> str:
    sentences = [
        f"{counted(rules.decks, 'deck')}.",
        f"The dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17.",
        _blackjack(rules),
        _doubling(rules),
        _splitting(rules),
        "Late surrender." * (rules.surrender == "late"),
        f"Insurance pays {INSURANCE_PAYS}:1." * rules.insurance,
    ]
    return " ".join(filter(None, sentences))


def _blackjack(rules: Rules) -> str:
    if rules.blackjack_pays == "none":
        return "A two-card 21 is an ordinary 21."
    peek = "" if rules.dealer_peeks else ", and the dealer does not peek for one"
    return f"Blackjack pays {rules.blackjack_pays}{peek}."


def _doubling(rules: Rules) -> str:
    if rules.double_on == "any":
        text = "any hand" if rules.double_any_cards else "any two cards"
    else:
        cards = "any number of" if rules.double_any_cards else "two"
        text = f"{cards} cards that make hard {rules.double_on.replace('-', ' to ')}"
    if rules.double_for_less:
        text += ", for the bet or less"
    if rules.max_hands > 1:
        text += ", also after a split" if rules.double_after_split else ", but not after a split"
    return f"Double on {text}."


def _splitting(rules: Rules) -> str:
    if rules.max_hands == 1:
        return "No splitting."
    aces = "never aces"
    if rules.split_aces:
        aces = "aces too" if rules.resplit_aces or rules.max_hands == 2 else "aces only once"
        aces += "" if rules.hit_split_aces else ", with one card each"
    return f"Split to {rules.max_hands} hands; {aces}."
