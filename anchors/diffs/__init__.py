"""What differs between two versions of a span, leaving out what was only reformatted."""
