"""How often verdicts are wrong. bench/README.md gives the method."""
