"""Quotes: finding their words, and telling how they stand in the code."""
