"""``upcard bot run``: a bot at somebody's arena, over TCP."""
