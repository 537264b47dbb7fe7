"""Wires coding agents to a repository's memory."""
