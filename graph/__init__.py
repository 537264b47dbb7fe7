"""The claim model and its pure rules: proposals, the fold, exports and merging. Private."""
