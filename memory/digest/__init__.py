"""Nominates what a repository already says for a new memory. It writes nothing."""
