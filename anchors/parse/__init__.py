"""From bytes to spans and fingerprints, in a process that can be killed."""
