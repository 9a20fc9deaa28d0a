"""The arena: one asyncio process that seats bots and people, and shows the tables in a browser."""
