from moorline.grammars.references import Chain, References

_BLOCKS = {"var": "variable", "local": "locals", "module": "module", "data": "data"}


def _respell(chain: Chain) -> Chain:
    """A resource is named by its type alone."""
    if chain[0] in _BLOCKS:
        return (_BLOCKS[chain[0]], *chain[1:])
    return ("resource", *chain) if len(chain) > 1 else ()


REFERENCES = References(labelled=("attribute",), respell=_respell, implicit_self=False, constants=("block",))
