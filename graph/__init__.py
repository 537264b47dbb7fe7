"""The claim model and its pure rules: proposals, replaying records, exports and merging. Private."""
