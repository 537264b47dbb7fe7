"""Whether a link leads anywhere. It may be written for a forge's file view, or for a site made from the documents."""

import re
from functools import lru_cache, partial

from moorline.base.paths import folders_above
from moorline.git.tree import NoFile
from moorline.memory.docs.documents import Page, is_markdown
from moorline.memory.docs.listing import Listing, extension, joined, stem, tail_of
from moorline.memory.docs.mention import Origin, without_lines
from moorline.memory.docs.missing import Aim, Missing, MissingFile, MissingText
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference

_HEADING = re.compile(
    r"^[ \t>*-]*#{1,6}[ \t]+(.+)|^(.+)\n[=-]{3,}[ \t]*$|<(?:h[1-6]|summary)\b[^>]*>(.+)", re.MULTILINE
)
_MARKUP = re.compile(r"\]\([^)]*\)|</?[a-z][^>]*>|&\w+;|\{[^}]*\}\s*$")
_ID = re.compile(r"""(?:\b(?:id|name)=["']?|\{:? ?#|^\(|\[#)([\w.:-]+)""", re.MULTILINE)
# A site builder adds headings to such a page.
_ASSEMBLED = re.compile(
    r"^\s*(?::::+ ?\w+\.|\{[%!{]|--8<--|import .* from |```\{|<!--\s*@include|<[A-Z])", re.MULTILINE
)
_FORGES_OWN = re.compile(r"L\d.*|top|readme|readme-ov-file|gh-\w+-mode-only|/.*|", re.IGNORECASE)
_TRANSLATION = re.compile(r"(.*docs?)/[a-z]{2}(?:[-_][A-Za-z]{2,4})?(/.*|)")
_PAGES = (".md", ".mdx", "/index.md", "/index.mdx", "/README.md")


def missing_link(reference: Reference, page: Page, present: Present) -> Missing | None:
    written, _, fragment = reference.name.partition("#")
    path = without_lines(written.partition("?")[0]).replace("\\", "/")
    if not path:
        return None if fragment in present.labels else _missing_heading(reference, page.file, page.text, fragment)
    if page.is_outside and page.has_beside(path):
        return None
    if page.is_outside and is_markdown(path) and "/" not in path:
        return MissingFile(reference, Aim.PLAIN, lambda _: [])
    return _missing_in_tree(reference, path, fragment, page, present)


def _missing_in_tree(reference: Reference, path: str, fragment: str, page: Page, present: Present) -> Missing | None:
    places = _places(path, page, reference.mention.origin)
    if any(place.startswith("..") for place in places):
        return None
    found = _find(places, present.listing)
    if not found:
        return _missing_file(reference, path, places, page, present)
    [target] = found
    if fragment and is_markdown(target):
        return _missing_heading(reference, target, present.code.read(target).decode(errors="replace"), fragment)
    return None


def _missing_file(reference: Reference, path: str, places: list[str], page: Page, present: Present) -> Missing | None:
    """Of a link whose target is in no listing. It may be an ignored file, or an address that the site serves."""
    if any(present.tree.read(place) is not NoFile.MISSING or present.is_ignored(place) for place in places):
        return None
    is_address = _is_address(path, page, present.listing)
    if is_address and _is_served(path, present):
        return None
    expected = not is_address and (reference.mention.origin is Origin.LINK or is_markdown(path) or "/" in path)
    return MissingFile(reference, Aim.plain_if(expected), partial(_find, places), present.listing.likeliest(places[0]))


def _places(path: str, page: Page, origin: Origin) -> list[str]:
    if path.startswith("/"):
        # A site's root is one of the folders above its page.
        roots = ["", *(folders_above(page.file) if page.is_in_site else ())]
        return [joined(root, path.lstrip("/")) for root in roots]
    beside = joined(page.folder, path)
    if untranslated := _TRANSLATION.fullmatch(page.folder):
        # A site shows the original of a page that has no translation.
        return [beside, joined("".join(untranslated.groups()), path)]
    # An agent reads a link from where it stands, which is the root.
    from_root = origin is Origin.IMPORT or page.instructs
    return [beside, joined("", path)] if from_root and not path.startswith("..") else [beside]


def _find(places: list[str], listing: Listing) -> list[str]:
    pages = [place.removesuffix(".html") + ending for place in places for ending in _PAGES]
    return [target for target in (*places, *pages) if target in listing][:1]


def _is_address(path: str, page: Page, listing: Listing) -> bool:
    """Whether it may be the address of a site's page or asset, which need not be a file's path."""
    if path.startswith("/"):
        return path.split("/")[1] not in listing.folders or not extension(path) or page.is_in_site
    return extension(path) == ".html" or (page.is_in_site and not is_markdown(path))


def _is_served(path: str, present: Present) -> bool:
    tail = tail_of(path)
    listing = present.listing
    return bool(listing.ending_in(tail) or listing.modules(stem(tail))) or present.code.has(
        stem(tail).rpartition("/")[2]
    )


def _missing_heading(reference: Reference, file: str, text: str, fragment: str) -> MissingText | None:
    if _FORGES_OWN.fullmatch(fragment) or _has_anchor(text, fragment) or _ASSEMBLED.search(text):
        return None
    from difflib import get_close_matches

    slugs = [
        re.sub(r"[^\w -]", "", _MARKUP.sub("", title)).strip().lower().replace(" ", "-") for title in _titles(text)
    ]
    near = get_close_matches(fragment, slugs, n=1, cutoff=0.7)
    return MissingText(
        reference,
        Aim.PLAIN,
        is_in=lambda _, data: _has_anchor(data.decode(errors="replace"), fragment),
        files=[file],
        guess=f"{reference.written.partition('#')[0]}#{near[0]}" if near else None,
    )


def _has_anchor(text: str, fragment: str) -> bool:
    """Renderers differ in how they spell a heading's anchor, so only letters and digits are compared."""
    fragment = fragment.removeprefix("user-content-")
    # A repeated heading gets a number.
    wanted = {_letters(fragment), _letters(re.sub(r"[-_]\d+$", "", fragment))}
    return not wanted.isdisjoint(_anchors(text))


@lru_cache(maxsize=32)
def _anchors(text: str) -> set[str]:
    titles = _titles(text)
    return set(map(_letters, [*titles, *(_MARKUP.sub("", title) for title in titles), *_ID.findall(text)]))


def _titles(text: str) -> list[str]:
    return ["".join(groups) for groups in _HEADING.findall(text.replace("\r", ""))]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
