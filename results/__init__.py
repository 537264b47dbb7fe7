"""The shapes of answers, and their Markdown, text and JSON. Private."""
