"""Warns of the identifiers and paths that a claim names and the repository lacks."""

from collections.abc import Iterator, Sequence

from moorline.anchors.resolver import Resolver
from moorline.base.errors import did_you_mean
from moorline.base.text import decode, some
from moorline.freshness.capture import paths_near
from moorline.graph.model import Claim
from moorline.memory.write.advice.asserted import Mention, asserted
from moorline.memory.write.advice.contents import Contents
from moorline.wording.mentions import words_in

# How alike a word must be to be offered, since any file has one that is half alike.
_LIKENESS = 0.75


def unknown_mentions(claims: Sequence[Claim], resolver: Resolver) -> Iterator[str]:
    """One warning a claim. The whole repository is searched only for what the cited files lack."""
    contents = Contents(resolver.tree)
    doubtful = [_not_in_cited_files(claim, contents) for claim in claims]
    lacking = contents.lacking({mention for mentions in doubtful for mention in mentions})
    for claim, mentions in zip(claims, doubtful, strict=True):
        if unknown := [mention for mention in mentions if mention in lacking]:
            yield _warning(claim, unknown, contents, resolver)


def _not_in_cited_files(claim: Claim, contents: Contents) -> list[Mention]:
    files = [anchor.file for anchor in claim.code_anchors]
    mentions = asserted(claim, contents.could_be_path)
    return [mention for mention in mentions if not any(contents.is_in(mention, file) for file in files)]


def _warning(claim: Claim, unknown: list[Mention], contents: Contents, resolver: Resolver) -> str:
    listed = some([f"`{mention.written}`" for mention in unknown])
    warning = f"{claim.id} names {listed}, which the repository does not have."
    if len(unknown) > 1:
        return warning
    [(written, is_path)] = unknown
    near = paths_near(written, contents.paths) if is_path else _cited_words(claim, resolver)
    return warning + did_you_mean(written, near, likeness=_LIKENESS)


def _cited_words(claim: Claim, resolver: Resolver) -> set[str]:
    versions = resolver.versions(anchor.file for anchor in claim.code_anchors)
    return {word for _, data in versions for word in words_in(decode(data) or "")}
