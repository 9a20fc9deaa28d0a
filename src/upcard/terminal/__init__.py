"""Playing and learning at a terminal: the full-screen table, the line games and drills."""
