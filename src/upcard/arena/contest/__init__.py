"""A contest: a lobby, a fixed number of rounds for every bot, then a ranking."""
