"""Background tending: maintenance, doctor, git hooks and watch. Private."""
