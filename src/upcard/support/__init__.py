"""What several packages need and none owns: files, text, SQLite, child processes, a cluster."""
