"""The old home of ``PlayerKind``."""

from upcard.arena.spectate.web_messages import PlayerKind

Kind = PlayerKind
