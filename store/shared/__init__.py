"""A memory that lives in the tracked folder `.claims/`, and the index that makes it quick to read."""
