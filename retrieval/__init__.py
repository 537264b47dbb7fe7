"""Finds claims; knows nothing of code. Private."""
