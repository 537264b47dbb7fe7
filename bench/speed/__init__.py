"""The harness behind `python -m bench`. bench/README.md gives its method."""
