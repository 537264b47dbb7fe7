import pytest

from moorline.grammars import identity as identities
from moorline.grammars import load
from moorline.grammars.detect import languages

identity = identities.identity.__wrapped__


def changed_by(change):
    before = {language: identity(language) for language in languages()}
    change()
    return {language for language in languages() if identity(language) != before[language]}


@pytest.fixture
def install(monkeypatch):
    real = identities.installed
    return lambda package, version: monkeypatch.setattr(
        identities, "installed", lambda name: version if name == package else real(name)
    )


def test_markdown_depends_on_its_library(install):
    assert changed_by(lambda: install("markdown_it_py", "4.0.0")) == set()
    assert changed_by(lambda: install("markdown_it_py", "3.0.0")) == {"markdown"}


@pytest.mark.parametrize("package", ["tree_sitter", "tree_sitter_language_pack"])
def test_own_readers_do_not_depend_on_tree_sitter(install, package):
    changed = changed_by(lambda: install(package, "0.99.0"))
    assert {"python", "rust", "vue"} <= changed
    assert changed.isdisjoint({"c", "cpp", "css", "scss", "sql", "make"})


@pytest.mark.parametrize(
    ("revised", "hosts"),
    [("typescript", {"html", "vue", "svelte", "markdown"}), ("yaml", {"markdown"}), ("go", set())],
)
def test_a_revision_reaches_the_languages_that_embed_it(monkeypatch, revised, hosts):
    real = load.rules

    def rules(name):
        return real(name)._replace(revision=99) if name == revised else real(name)

    assert changed_by(lambda: monkeypatch.setattr(load, "rules", rules)) == {revised, *hosts}
