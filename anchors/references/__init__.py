"""What a span of code leans on: the definitions that it names, the imports that bind them, and what encloses it."""
