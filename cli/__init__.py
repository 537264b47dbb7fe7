"""Arguments, the terminal, exit codes and the review page. Private."""
