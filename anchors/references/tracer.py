"""Follows what spans lean on from file to file, asking each file all of a round's questions at once."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from moorline.anchors.parse.jobs import Follow
from moorline.anchors.references.files import TreeFiles
from moorline.anchors.references.model import STATE_CHARS, Dependency, Followed, Lead, Question
from moorline.anchors.resolver import Budget, OutOfBudget, Resolver
from moorline.anchors.span import digest
from moorline.base import limits
from moorline.git.tree import Unreadable
from moorline.grammars.references import Place

# A file, and a question to it.
Step = tuple[str, Question]


class Trace(NamedTuple):
    """What one span leans on, nearest first. An import counts only if it leads to no definition."""

    dependencies: list[Dependency]
    # The imports that do lead to one.
    passed: list[Dependency]
    # Every file that it would take to change these: their own, barrels on the way, and settings.
    files: list[str]
    # The names in the span.
    names: frozenset[str]
    is_complete: bool


class _Route(NamedTuple):
    lead: Lead
    places: list[Place]

    def step(self, place: Place) -> Step:
        return place.file, self.lead.reference._replace(chain=place.chain)


class Tracer:
    """Serves one request, in any number of trees. A version of a file is asked each question once."""

    def __init__(self, resolver: Resolver, budget: Budget) -> None:
        self._resolver = resolver
        self._budget = budget
        # By a file's path and hash. None where it cannot be parsed.
        self._answers: dict[tuple[str, str], dict[Question, Followed | None]] = {}

    def tell(self, files: TreeFiles, step: Step, answer: Followed) -> None:
        """Take an answer that another job has brought back."""
        self._known(files, step[0])[step[1]] = answer

    def ask(self, files: TreeFiles, steps: Iterable[Step]) -> dict[Step, Followed]:
        """Without those that the budget, or a file that cannot be read, left unanswered."""
        steps = list(dict.fromkeys(steps))
        unknown: dict[str, list[Question]] = {}
        for file, question in steps:
            if question not in self._known(files, file):
                unknown.setdefault(file, []).append(question)
        with suppress(OutOfBudget):
            for batch in self._budget.batches(unknown):
                self._run(files, {file: unknown[file] for file in batch})
        return {step: answer for step in steps if (answer := self._known(files, step[0]).get(step[1]))}

    def trace(self, files: TreeFiles, starts: Sequence[Step]) -> list[Trace]:
        graph = _Graph()
        pending = list(starts)
        for _ in range(limits.DEPENDENCY_FILES_DEEP):
            pending = graph.extend(files, pending, self.ask(files, pending))
        return [graph.trace(start) for start in starts]

    def _run(self, files: TreeFiles, questions: dict[str, list[Question]]) -> None:
        tasks = []
        for file, asked in questions.items():
            content = files.read(file)
            if isinstance(content, bytes):
                tasks.append((file, content, Follow(tuple(asked))))
            else:
                self._known(files, file).update(
                    dict.fromkeys(asked, None if isinstance(content, Unreadable) else Followed())
                )
        for (file, _, job), answers in zip(tasks, self._resolver.search_once(tasks, list[Followed]), strict=True):
            known = self._known(files, file)
            if isinstance(answers, Unreadable):
                known.update(dict.fromkeys(job.questions))
            else:
                known.update(zip(job.questions, answers, strict=True))

    def _known(self, files: TreeFiles, file: str) -> dict[Question, Followed | None]:
        return self._answers.setdefault((file, files.file_hash(file)), {})


class _Graph:
    """The steps taken in one tree, which many spans share."""

    def __init__(self) -> None:
        self._asked: set[Step] = set()
        self._answers: dict[Step, Followed] = {}
        self._routes: dict[Step, list[_Route]] = {}

    def extend(self, files: TreeFiles, asked: list[Step], answers: dict[Step, Followed]) -> list[Step]:
        """Take in one round, and give the steps of the next."""
        self._asked.update(asked)
        self._answers |= answers
        onward: list[Step] = []
        for step, answer in answers.items():
            routes = [_Route(lead, list(files.places(step[0], lead))) for lead in answer.leads]
            self._routes[step] = [route for route in routes if route.places or route.lead.binding]
            onward += [route.step(place) for route in routes for place in route.places]
        return [step for step in onward if step not in self._asked]

    def trace(self, start: Step) -> Trace:
        ways = self._ways_from(start)
        answered = [step for step in ways if step in self._answers]
        found = dict.fromkeys(dependency for step in answered for dependency in self._answers[step].found)
        passed, unresolved = self._imports(answered)
        files = dict.fromkeys(file for step in filter(self._contributes, answered) for file in ways[step])
        first = self._answers.get(start, Followed())
        return Trace(
            dependencies=[*unresolved, *found][: limits.DEPENDENCIES],
            passed=passed,
            files=list({start[0]: None} | files),
            names=frozenset(first.names),
            is_complete=first.has_name and self._asked.isdisjoint(ways.keys() - answered),
        )

    def _ways_from(self, start: Step) -> dict[Step, tuple[str, ...]]:
        """Each step that can be reached, nearest first, with the files on the way to it and its own."""
        ways: dict[Step, tuple[str, ...]] = {start: start[:1]}
        queue = [start]
        for step in queue:
            for route in self._routes.get(step, ()):
                for place in route.places:
                    if (onward := route.step(place)) not in ways:
                        ways[onward] = (*ways[step], *place.via, place.file)
                        queue.append(onward)
        return ways

    def _imports(self, steps: list[Step]) -> tuple[list[Dependency], list[Dependency]]:
        """Those that lead to a definition, and those that do not."""
        passed: dict[Dependency, None] = {}
        unresolved: dict[Dependency, Dependency] = {}
        for route in (route for step in steps for route in self._routes[step]):
            if binding := route.lead.binding:
                if self._arrives(route, set()):
                    passed[binding] = None
                else:
                    unresolved[binding] = _as_located(binding, route.places)
        return list(passed), [located for binding, located in unresolved.items() if binding not in passed]

    def _contributes(self, step: Step) -> bool:
        return bool(self._answers[step].found) or any(route.lead.binding for route in self._routes[step])

    def _arrives(self, route: _Route, seen: set[Step]) -> bool:
        """Whether some file defines or binds the name, perhaps behind wildcards."""
        for step in map(route.step, route.places):
            if step in self._answers and step not in seen:
                seen.add(step)
                if self._answers[step].has_name or any(self._arrives(onward, seen) for onward in self._routes[step]):
                    return True
        return False


def _as_located(binding: Dependency, places: list[Place]) -> Dependency:
    """An import from a file of the repository is the same wherever that file lies, and however it is reached."""
    if not places:
        return binding
    names = [(place.file.rpartition("/")[2], place.chain[:1]) for place in places]
    return binding._replace(state=digest(repr(names).encode())[:STATE_CHARS], is_local=True)
