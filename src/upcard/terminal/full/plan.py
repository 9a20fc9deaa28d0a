"""Sharing out the felt: the largest cards that leave room for everything else."""

from typing import NamedTuple

from upcard.terminal.full import cards


class Plan(NamedTuple):
    """Where things go on a felt of some size."""

    left: int
    width: int
    side: int  #: the columns on each side of the dealer, for the bankroll and the shoe
    card: cards.Size
    dealer: int  #: the first row of the dealer's cards
    banner: int  #: the middle row of the banner
    player: int  #: the first row of the player's cards
    grand: bool  #: there is room for lettering three rows tall

    @property
    def middle(self) -> int:
        return self.left + self.width // 2

    @property
    def chip_rows(self) -> int:
        """How tall a chip is drawn; 0 where there is no room for one."""
        return 7 if self.card == cards.LARGE else 5 if self.card.height >= 7 else 0


def plan_for(width: int, height: int) -> Plan:
    card = next(
        (s for s in cards.SIZES if 2 * s.height + 6 <= height and 6 * s.width <= width), cards.TINY
    )
    spare = height - (2 * card.height + 6)
    grand = spare >= 6
    spare -= (2 + 2 * (spare >= 10)) * grand
    dealer = 1 + (spare + 1) // 2
    player = height - 2 - card.height - spare // 2
    left = 1 if width < 100 else width // 20
    side = 15 if width < 100 else 22
    banner = (dealer + card.height + player) // 2
    return Plan(left, width - 2 * left, side, card, dealer, banner, player, grand)
