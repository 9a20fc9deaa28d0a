"""Offline matches: every bot plays the same shoes, alone at its table.

A match is cut into chunks (``chunk``), each with a seed of its own and a fresh copy of its bot, so
the answer does not depend on who plays which. A chunk is played in a child process (``worker``)
that is watched from outside (``pool``), so that no bot can take the rest down. ``run`` adds up
the results in order, and ``result`` turns them into data for scripts and reports.
"""
