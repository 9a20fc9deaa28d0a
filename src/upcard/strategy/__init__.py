"""Ways to play, as plain data: charts, counting systems, and the files that hold them."""
