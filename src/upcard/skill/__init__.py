"""Telling skill from luck: adjusted results, standings, mistakes and the coach."""
