"""Connections: sockets, one client's conversation, and the limits on a client."""
