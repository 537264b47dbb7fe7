"""English: terms, synonyms, numbers and negations. Private."""
