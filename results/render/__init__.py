"""Answers put into words. Nothing here reads a repository or a store."""
