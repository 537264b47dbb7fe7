"""What coding agents talk to. Private."""
