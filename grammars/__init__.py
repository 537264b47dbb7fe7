"""One folder a language: how it is detected, its symbols, and what is insignificant in it. Private."""
