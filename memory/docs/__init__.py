"""Finds what documents say of code that is not there, or has changed."""
