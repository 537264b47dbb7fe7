"""Looks for code that is not where its baseline left it."""
