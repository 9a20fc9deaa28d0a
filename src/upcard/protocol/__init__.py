"""The wire: the 2015 bot protocol and what upcard adds to it. See ``docs/protocol.md``.

Every message and field here is a promise. Add to them; never rename or remove one.
"""
