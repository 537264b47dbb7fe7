"""The edit cases of the test suite."""

from bench.accuracy.figures import Figure
from bench.accuracy.hashes import METHODS, Version, alarms
from tests.grammars.cases import load_cases, verdict


def measure() -> list[Figure]:
    figures = {
        "content": Figure("Content edits", "missed change", 0),
        "fresh": Figure("Harmless edits", "false alarm", 0),
        "structural": Figure("Deletions, renames and half-typed files", "other status", 0),
    }
    for case in load_cases():
        is_wrong = verdict(case) != case.expect
        if case.expect not in ("content", "fresh"):
            # The baselines find symbols as Moorline does.
            figures["structural"].count(case.name, [is_wrong] * len(METHODS))
            continue
        before = Version(case.file, case.before)
        [path] = before.document.syntax.names.resolve(case.symbol) if case.symbol else [()]
        _, *baselines = alarms(before, Version(case.file, case.after), path)
        figures[case.expect].count(case.name, [is_wrong, *(each != (case.expect == "content") for each in baselines)])
    return list(figures.values())
