"""Operations on one repository: each takes a workspace and returns a result. Private."""
