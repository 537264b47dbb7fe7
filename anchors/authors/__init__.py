"""Which commits changed a span, found by following its lines through patches. Nothing is parsed."""
