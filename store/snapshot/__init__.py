"""The memory-mapped copy of the records that reads use."""
