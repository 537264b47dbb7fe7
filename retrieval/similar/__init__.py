"""Finds claims that say the same, or the opposite."""
