"""The bots that come with upcard. Each is written as a user's own bot would be."""
