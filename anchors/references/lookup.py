"""Follows names within one file, to its own definitions or to the imports by which they leave it."""

from collections.abc import Iterator, Sequence

from moorline.anchors.names import SymbolPath
from moorline.anchors.references.definitions import Definitions, Import
from moorline.anchors.references.model import (
    Dependency,
    DependencyKind,
    Followed,
    Lead,
    Named,
    Question,
    Reach,
    Reference,
    Uses,
)
from moorline.grammars.references import WILDCARD

# How many constants deep a value is followed.
_MOST_STEPS = 4


def answer(definitions: Definitions, question: Question) -> Followed:
    has_errors = bool(definitions.syntax.errors)
    if isinstance(question, Named):
        found = tuple(_named(definitions, question.symbol))
        return Followed(found, has_name=bool(found), has_errors=has_errors)
    if isinstance(question, Uses):
        lookup = _Lookup(definitions, question.path)
        has_name = lookup.uses(question.path)
    else:
        lookup = _Lookup(definitions, None)
        has_name = lookup.exported(question)
    return Followed(tuple(lookup.found), tuple(lookup.leads), has_name, tuple(sorted(lookup.names)), has_errors)


def _named(definitions: Definitions, symbol: str) -> list[Dependency]:
    found = [definitions.dependency(path) for path in definitions.syntax.names.resolve(symbol)]
    imports = (found for found in definitions.imports.get(symbol, ()) if found.binding.module is not None)
    return [*found, *map(definitions.import_dependency, imports)]


class _Lookup:
    """Answers one question. `user` is always the symbol in which a name is written."""

    def __init__(self, definitions: Definitions, cited: SymbolPath | None) -> None:
        # Dictionaries as sets that keep their order.
        self.found: dict[Dependency, None] = {}
        self.leads: dict[Lead, None] = {}
        self.names: set[str] = set()
        self._definitions = definitions
        self._symbols = definitions.syntax.symbols
        self._table = definitions.table
        self._cited = cited
        self._followed: set[tuple[SymbolPath, Reference]] = set()
        self._taken: set[SymbolPath] = set()
        self._steps = 0

    def uses(self, path: SymbolPath) -> bool:
        if path and path not in self._symbols:
            return False
        chains, members = self._definitions.words(path)
        self.names.update(members, path[-1:], *chains)
        for chain in chains:
            self._follow(path, Reference(chain, Reach.ANYTHING, members))
        if path and (enclosing := self._definitions.enclosing_dependency(path)):
            self.found[enclosing] = None
        if len(path) == 1:
            # An import of its own name takes its place.
            for found in self._imports(path[0], path):
                if not self._is_within(found, path):
                    self.found[self._definitions.import_dependency(found)] = None
        return True

    def exported(self, reference: Reference) -> bool:
        """Follow a name as another file sees it."""
        if not reference.chain:
            return True
        holder = self._table.modules.exports if self._table.modules else ()
        if self._by_export(reference) or self._bound((), reference) or self._arrive(holder, reference):
            return True
        wildcards = self._definitions.imports.get(WILDCARD, ())
        self._guess([found.binding.module for found in wildcards if found.owner is None], reference)
        return False

    def _by_export(self, reference: Reference) -> bool:
        """Follow a name that an export statement gives to something of this file or another."""
        head, rest = reference.chain[0], reference.chain[1:]
        exports = [found for found in self._definitions.imports.get(head, ()) if found.binding.is_export]
        for found in exports:
            if found.binding.module is None:
                self._follow((), reference._replace(chain=found.binding.chain + rest))
            else:
                self._leave(found, reference)
        return bool(exports)

    def _follow(self, user: SymbolPath, reference: Reference) -> None:
        if (user, reference) in self._followed:
            return
        self._followed.add((user, reference))
        table = self._table
        if table.respell:
            reference = reference._replace(chain=table.respell(reference.chain))
        if not reference.chain:
            return
        head = reference.chain[0]
        if head in table.selves or head in table.supers:
            if len(reference.chain) > 1:
                self._own_member(user, reference._replace(chain=reference.chain[1:]), head in table.supers)
        elif not self._bound(user, reference):
            self._unbound(user, reference)

    def _unbound(self, user: SymbolPath, reference: Reference) -> None:
        """It may be inherited, or come from a wildcard import or the file's own package."""
        table = self._table
        if table.implicit_self and user:
            self._own_member(user, reference, is_super=False)
            self._enumerator(reference)
        wildcards = [found.binding.module for found in self._imports(WILDCARD, user)]
        self._guess([*wildcards, *(table.modules.implicit if table.modules else ())], reference)

    def _bound(self, user: SymbolPath, reference: Reference) -> bool:
        """Follow a name that something round the user defines or imports."""
        if any(self._arrive(scope, reference) for scope in self._scopes_open_to(user, reference.chain[0])):
            return True
        imports = self._imports(reference.chain[0], user)
        for found in imports:
            self._leave(found, reference)
        # `const x = require(...)` is a symbol too, but says no more than the import.
        name = reference.chain[:1]
        if name in self._symbols and any(self._is_within(found, name) for found in imports):
            return True
        return self._arrive((), reference) or bool(imports)

    def _scopes_open_to(self, user: SymbolPath, name: str) -> Iterator[SymbolPath]:
        """Innermost first, and short of the file itself."""
        is_value = user in self._symbols and self._definitions.kind(user) is DependencyKind.CONSTANT
        for depth in range(len(user), 0, -1):
            # A class's variable can name those beside it, even where its methods cannot.
            is_beside = is_value and depth == len(user) - 1 and name != user[-1]
            if is_beside or self._definitions.opens_its_members(user[:depth]):
                yield user[:depth]

    def _own_member(self, user: SymbolPath, reference: Reference, is_super: bool) -> None:
        scopes = (user[:depth] for depth in range(len(user), 0, -1))
        owners = (scope for scope in scopes if scope in self._definitions.members)
        owner = next((scope for scope in owners if self._definitions.kind(scope) is not DependencyKind.CALLEE), None)
        if owner and (is_super or not self._arrive(owner, reference)):
            self._inherited(owner, reference)

    def _inherited(self, owner: SymbolPath, reference: Reference) -> None:
        """Look for a member in a type's bases, or in the file that has the type itself."""
        reach = Reach.CONSTANT if reference.reach is Reach.CONSTANT else Reach.MEMBER
        if owner in self._symbols:
            for base in self._definitions.header_words(owner).chains:
                self._follow(owner[:-1], Reference((*base, *reference.chain[:1]), reach))
                self._follow(owner[:-1], Reference((*base, *reference.chain[:2]), reach))
        else:
            for found in self._imports(owner[-1], owner[:-1]):
                self._leave(found, Reference((owner[-1], *reference.chain[:1]), reach))

    def _enumerator(self, reference: Reference) -> None:
        """As in C, where one is used without its enum's name."""
        name = reference.chain[0]
        if name.isupper():
            owners = [path for path, members in self._definitions.members.items() if name in members]
            if len(owners) == 1:
                self._arrive(owners[0], reference._replace(reach=Reach.CONSTANT))

    def _arrive(self, scope: SymbolPath, reference: Reference) -> bool:
        """Take the deepest symbol under the scope that the chain names, if it names any."""
        path, rest = scope, reference.chain
        while rest and rest[0] in self._definitions.members.get(path, ()):
            path, rest = (*path, rest[0]), rest[1:]
        if path == scope:
            return False
        kind = self._definitions.kind(path)
        if kind is DependencyKind.CONSTANT:
            self._take(path)
            self._follow_value(path, rest, reference.reach)
        elif reference.reach is Reach.ANYTHING or (reference.reach is Reach.MEMBER and not rest):
            self._take(path)
        if kind is DependencyKind.TYPE:
            self._members_of_type(path, rest, reference)
        return True

    def _follow_value(self, path: SymbolPath, rest: SymbolPath, reach: Reach) -> None:
        """To the constants that it is made from. What is asked of it may be a member of a type that it names."""
        if self._steps >= _MOST_STEPS or (self._is_cited(path) and not rest):
            return
        self._steps += 1
        for chain in self._definitions.words(path).chains:
            if rest and reach is not Reach.CONSTANT:
                self._follow(path, Reference((*chain, rest[0]), Reach.MEMBER))
            else:
                self._follow(path, Reference(chain, Reach.CONSTANT))
        self._steps -= 1

    def _members_of_type(self, path: SymbolPath, rest: SymbolPath, reference: Reference) -> None:
        if rest and self._steps < _MOST_STEPS:
            self._steps += 1
            self._inherited(path, reference._replace(chain=rest))
            self._steps -= 1
        own = self._definitions.members.get(path, {})
        # A type's fields are part of it, so they count apart only where the type does not.
        has_fields = path in self._taken
        for name in reference.members:
            member = (*path, name)
            if name in own and not (has_fields and self._definitions.kind(member) is DependencyKind.CONSTANT):
                self._take(member)
        self._methods_in_other_files(path, reference.members)

    def _methods_in_other_files(self, path: SymbolPath, members: tuple[str, ...]) -> None:
        modules = self._table.modules
        if modules and modules.scattered_methods and self._cited is not None and members:
            own = self._definitions.members.get(path, {})
            elsewhere = tuple(name for name in members if name not in own)
            self._guess(modules.implicit, Reference(path, Reach.CONSTANT, elsewhere))

    def _take(self, path: SymbolPath) -> None:
        cited = self._cited
        # The type round the cited code counts by its header, as part of what encloses it.
        is_round_cited = cited is not None and cited[: len(path)] == path
        if path in self._symbols and not self._is_cited(path) and not is_round_cited:
            self._taken.add(path)
            self.found[self._definitions.dependency(path)] = None

    def _is_cited(self, path: SymbolPath) -> bool:
        return self._cited is not None and path[: len(self._cited)] == self._cited

    def _imports(self, name: str, user: SymbolPath) -> list[Import]:
        namesakes = self._definitions.imports.get(name, ())
        return [found for found in namesakes if not found.binding.is_export and self._is_seen(found, user)]

    def _is_seen(self, found: Import, user: SymbolPath) -> bool:
        if found.owner is None or user not in self._symbols:
            return found.owner is None or self._cited == ()
        start, end = found.owner.byte_range
        return any(first < end and start < last for _, first, last in self._definitions.syntax.regions(user))

    def _is_within(self, found: Import, path: SymbolPath) -> bool:
        place = found.statement.start_byte
        return not path or any(start <= place < end for _, start, end in self._definitions.syntax.regions(path))

    def _leave(self, found: Import, reference: Reference) -> None:
        binding = None
        is_cited = self._cited is not None and self._is_within(found, self._cited)
        if reference.reach is Reach.ANYTHING and not is_cited:
            binding = self._definitions.import_dependency(found)
            self.names.update(found.binding.chain)
        onward = reference._replace(chain=found.binding.chain + reference.chain[1:])
        self.leads[Lead((found.binding.module or "",), onward, binding)] = None

    def _guess(self, modules: Sequence[str | None], reference: Reference) -> None:
        if modules:
            self.leads[Lead(tuple(module or "" for module in modules), reference, is_guess=True)] = None
