"""The open arena, where players come and go and keep their chips."""
