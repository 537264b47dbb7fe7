"""Tells a coding agent about the memory as it starts, reads, edits and stops."""
