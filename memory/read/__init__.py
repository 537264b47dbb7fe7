"""Operations that change no claim."""
