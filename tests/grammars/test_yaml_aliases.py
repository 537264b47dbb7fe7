def test_a_change_behind_an_alias_is_not_shown_as_an_edit_of_its_line(repo):
    repo.commit({"ci.yaml": "base: &base {tries: 2}\nslow: &slow {tries: 9}\nunit: *base\n"})
    repo.claim("c", "Unit tests are tried twice.", "ci.yaml#unit")
    repo.edit("ci.yaml", "tries: 2", "tries: 3")
    anchor = repo.anchor("c")
    assert (anchor.status, anchor.diff) == ("changed", None)
    assert "its own text is the same" in anchor.reason
    repo.edit("ci.yaml", "*base", "*slow")
    assert "+unit: *slow" in repo.anchor("c").diff
