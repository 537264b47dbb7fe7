"""The scoring of `docs check` against labels."""

import json

from bench import docs


def test_lines_are_found_missed_wrong_or_unscored(repo, tmp_path, capsys):
    text = "[found](a.md)\n\n[wrong](b.md)\n\n[debatable](c.md)\n\nMissed.\n"
    commit = repo.commit({"CLAUDE.md": text})
    repo.commit({"CLAUDE.md": None})
    dead = [{"line": 1, "reference": "a.md"}, {"line": 7, "reference": "Missed"}]
    document = {"file": "CLAUDE.md", "dead": dead, "debatable": [{"line": 5, "reference": "c.md"}]}
    (tmp_path / "one.json").write_text(json.dumps({"repo": "owner/repo", "commit": commit, "documents": [document]}))
    assert docs.main([str(tmp_path), str(repo.root.parent)]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "missed one CLAUDE.md:7 Missed",
        "wrong  one CLAUDE.md:3 b.md",
        "Dead lines found: 1 of 2, 50% (target 75%)",
        "Findings right: 1 of 2, 50% (target 90%)",
    ]
