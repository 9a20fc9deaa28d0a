"""The rules engine. It alone decides what is legal and who is paid, and it does no I/O."""
