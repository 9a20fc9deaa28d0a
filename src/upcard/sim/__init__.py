"""Simulation: what a cut card, a count and a bet ramp are worth, and the risk that goes with it."""
