"""Options that say where the chunks of a long job run."""

import click

from upcard.cli._options import Whole

threads_option = click.option(
    "--threads",
    type=Whole(1, 1024),
    help="How many cores to use. The answer is the same on any number.  [default: all]",
)
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Run on this Dask scheduler's workers, as in tcp://127.0.0.1:8786.",
)
