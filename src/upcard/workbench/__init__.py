"""A counter's three questions, answered for one table: which count, which indexes, what to bet.

Numbers in, numbers out, from the solver and the simulator. NumPy is imported only when needed.
"""
