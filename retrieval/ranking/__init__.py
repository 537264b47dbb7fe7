"""Ranks claims for a query."""
