"""Exact values for any hand, any rules and any shoe."""

from upcard.solver.strategy import Chart

__all__ = ["Chart"]
