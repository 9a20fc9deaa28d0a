"""What a simulation found, and the risk that follows from it."""

from math import erfc, exp, inf, nan, sqrt

from msgspec import Struct

from upcard.game.errors import UpcardError, quote


class CountResult(Struct, frozen=True):
    """The rounds that began at one true count. The first and last take in all beyond them."""

    count: int
    rounds: int
    bet: float
    advantage: float  #: the mean win for each unit bet
    stderr: float


class Result(Struct, frozen=True, kw_only=True):
    """Amounts are in minimum bets. A figure that needs more than one round is NaN after one."""

    seed: int
    rounds: int
    ev: float  #: the mean win of a round
    stderr: float  #: of ``ev``, allowing for rounds that share a shoe
    sd: float  #: of one round's win
    mean_bet: float
    won: float  #: the share of hands, each split hand being one
    lost: float
    pushed: float
    by_count: tuple[CountResult, ...]  #: empty without a count

    @property
    def advantage(self) -> float:
        """The mean win for each unit of the opening bet."""
        return self.ev / self.mean_bet if self.mean_bet else nan

    @property
    def n0(self) -> float:
        """The rounds after which the expected win is one standard deviation; infinite if none."""
        return (self.sd / self.ev) ** 2 if self.ev > 0 else inf

    def risk_of_ruin(self, bankroll: float, rounds: int | None = None) -> float:
        """The chance of losing this many minimum bets at some point within ``rounds``, or ever.

        It treats the bankroll as Brownian motion, which is close when it covers many top bets.
        """
        if not bankroll > 0 or (rounds is not None and rounds < 1):
            raise UpcardError(
                "The risk of ruin needs a bankroll above 0 and at least one round,"
                f" not {quote(bankroll)} and {quote(rounds)}."
            )
        if not self.sd > 0:
            return nan
        power = -2 * self.ev * bankroll / self.sd**2
        if rounds is None:
            return exp(min(power, 0))
        drift, spread = self.ev * rounds, self.sd * sqrt(2 * rounds)
        ends_ruined = erfc((bankroll + drift) / spread) / 2
        # Those who are ruined on the way but would have ended above it. Where the power would
        # overflow, the tail beside it is smaller still.
        comes_back = exp(min(power, 700)) * erfc((bankroll - drift) / spread) / 2
        return min(ends_ruined + comes_back, 1.0)
