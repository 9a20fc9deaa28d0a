"""Compile the solver and the simulator once, rather than in several test workers at a time."""

from upcard import Rules, sim

if __name__ == "__main__":
    sim.simulate(Rules(), 1000)
