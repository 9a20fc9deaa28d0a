"""Bots: their interface, the built-in ones, and the ways to run one."""
