"""Keeps the journal of what commits did to anchors."""
