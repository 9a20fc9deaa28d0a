"""``upcard bot check``: a bot taken through the protocol's situations, dealt by the real engine."""
