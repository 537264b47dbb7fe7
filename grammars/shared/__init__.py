"""Rules that several languages use."""
