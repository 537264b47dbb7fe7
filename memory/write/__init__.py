"""Operations that add records to the store."""
