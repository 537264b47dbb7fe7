"""The records, in DuckDB."""
