"""Runs a real coding agent against a scripted model, to see that our server and hooks reach it."""
