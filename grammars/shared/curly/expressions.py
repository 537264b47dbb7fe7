"""Writes an expression flat, keeping only the parentheses that the language's precedence needs.

The tree cannot decide this: Kotlin's grammar reads `!a && b` as `!(a && b)`, and Scala's knows no precedence at all.
"""

import re
from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from moorline.grammars.rules import Form, Rewrite
from moorline.grammars.shared.curly.parts import Part, kind, parts, text_of, write

# How tightly something binds. Binary operators lie between OPEN and UNARY.
OPEN, UNARY, TIGHT = 0, 100, 200
_NAMES = ("identifier", "qualified_name", "type_identifier", "scoped_type_identifier")
_WORD = re.compile(rb"[^\s.]+|\.")


class Place(Enum):
    OPERAND = auto()
    PREFIX = auto()
    INFIX = auto()
    SUFFIX = auto()
    GROUP = auto()


class Item(NamedTuple):
    place: Place
    # None for an operator whose precedence is not known.
    level: int | None
    part: Part
    inside: "list[Item] | None" = None


Settle = Callable[[Part, Form], list[Item]]


def levels(*rows: str) -> Callable[[bytes], int | None]:
    """From rows of operators, loosest first. Odd levels group to the left; a row that starts with `right` is even."""
    return {
        operator.encode(): 2 * at + (not row.startswith("right "))
        for at, row in enumerate(rows, 1)
        for operator in row.removeprefix("right ").split()
    }.get


def without_trailing_comma(found: list[Part]) -> list[Part]:
    return [*found[:-2], found[-1]] if len(found) > 4 and kind(found[-2]) == "," else found


class Expressions(NamedTuple):
    level: Callable[[bytes], int | None]
    # Node types by shape: operands at both ends; one first and then a type; one last; one first.
    infix: Collection[str]
    tests: Collection[str]
    prefix: Collection[str]
    suffix: Collection[str]
    # Operands, besides single tokens, that nothing next to them can reach into.
    closed: Collection[str]
    groups: Collection[str] = ("parenthesized_expression",)
    # Prefixes that cover everything to their right.
    loose: Collection[str] = ()
    # The operand that a group's parts hold, if it is only a group.
    content: Callable[[Node, list[Part], Form], Part | None] | None = None
    # The parts that count in one that holds more, such as a tuple.
    kept: Callable[[list[Part]], list[Part]] = without_trailing_comma
    # Corrects operators that the grammar misreads, given the function that settles a group's content.
    repair: Callable[[list[Item], Form, Settle], list[Item]] | None = None
    # The last word on the items, once parentheses are settled.
    finish: Callable[[list[Item], Node, Form], list[Item]] | None = None
    # By node type, the token for a plain string, where `"a" + "b"` is read as `"ab"`: formatters split long ones.
    strings: Mapping[str, Callable[[bytes], bytes]] = {}

    def rules(self) -> Mapping[str, Rewrite]:
        return dict.fromkeys((*self.infix, *self.tests, *self.prefix, *self.suffix, *self.groups), self.write)

    def write(self, node: Node, form: Form) -> None:
        items = self._settled(node, form)
        if self.finish and len(items) > 1:
            items = self.finish(items, node, form)
        write([item.part for item in items], form, "expression" if len(items) > 1 else "")

    def _settled(self, part: Part, form: Form) -> list[Item]:
        items: list[Item] = []
        self._gather(part, form, items)
        if self.repair and len(items) > 1:
            items = self.repair(items, form, self._settled)
        settled: list[Item] = []
        for at, item in enumerate(items):
            if item.inside is None:
                settled.append(item)
            elif is_redundant(
                item.inside, items[at - 1] if at else None, next(iter(items[at + 1 : at + 2]), None), form
            ):
                settled += item.inside
            else:
                settled += (Item(Place.GROUP, TIGHT, b"("), *_sealed(item.inside), Item(Place.GROUP, TIGHT, b")"))
        return self._joined(settled, form) if self.strings and len(settled) > 2 else settled

    def _joined(self, items: list[Item], form: Form) -> list[Item]:
        plus = self.level(b"+") or OPEN

        def value(at: int) -> bytes | None:
            place, _, part, _ = items[at]
            if place is not Place.OPERAND or kind(part) not in ("", *self.strings):
                return None
            for item in (*items[max(at - 1, 0) : at], *items[at + 1 : at + 2]):
                if item.place is not Place.INFIX or (
                    (item.level or TIGHT) >= plus and text_of(item.part, form) != b"+"
                ):
                    return None
            token = part if isinstance(part, bytes) else self.strings[part.type](form.text(part))
            return token[1:-1] if len(token) > 1 and token[0] == token[-1] == ord('"') else None

        joined: list[Item] = []
        at = 0
        while at < len(items):
            run = [value(at)]
            while run[0] is not None and at + 2 < len(items) and text_of(items[at + 1].part, form) == b"+":
                if (following := value(at + 2)) is None:
                    break
                run.append(following)
                at += 2
            joined.append(items[at]._replace(part=b'"%s"' % b"".join(filter(None, run))) if run[1:] else items[at])
            at += 1
        return joined

    def _gather(self, part: Part, form: Form, items: list[Item]) -> None:
        if isinstance(part, bytes) or not part.child_count:
            items.append(Item(Place.OPERAND, TIGHT, part))
            return
        shape = part.type
        if shape in self.groups:
            self._group(part, form, items)
        elif shape in self.suffix or shape in self.prefix or shape in self.infix or shape in self.tests:
            self._operation(shape, parts(part, form), form, items)
        else:
            items.append(Item(Place.OPERAND, TIGHT if shape in self.closed or shape in self.strings else OPEN, part))

    def _operation(self, shape: str, found: list[Part], form: Form, items: list[Item]) -> None:
        if len(found) < 2:
            items += [Item(Place.OPERAND, OPEN, each) for each in found]
        elif shape in self.prefix and (shape not in self.suffix or text_of(found[0], form) in (b"++", b"--")):
            items += [Item(Place.PREFIX, OPEN if shape in self.loose else UNARY, each) for each in found[:-1]]
            self._gather(found[-1], form, items)
        elif shape in self.suffix:
            self._gather(found[0], form, items)
            items += [Item(Place.SUFFIX, TIGHT, each) for each in found[1:]]
        else:
            self._gather(found[0], form, items)
            level = self.level(text_of(found[1], form))
            items += [Item(Place.INFIX, level, each) for each in (found[1:] if shape in self.tests else found[1:-1])]
            if shape in self.infix:
                self._gather(found[-1], form, items)

    def _group(self, node: Node, form: Form, items: list[Item]) -> None:
        found = parts(node, form)
        inner = self.content(node, found, form) if self.content else bracketed(found, form)
        if inner is None:
            items += [Item(Place.GROUP, TIGHT, each) for each in (b"<[>", *self.kept(found), b"<]>")]
        else:
            items.append(Item(Place.GROUP, TIGHT, node, self._settled(inner, form)))


def uncasting(level: Callable[[bytes], int | None]) -> Callable[[list[Item], Form, Settle], list[Item]]:
    """`(a) - b` is a difference unless `a` is a primitive type, but the grammars may read a cast of `-b`."""

    def repair(items: list[Item], form: Form, _: Settle) -> list[Item]:
        for at in reversed(range(len(items) - 4)):
            if items[at].place is Place.PREFIX and kind(items[at].part) == "(" and kind(items[at + 2].part) == ")":
                name, operator = items[at + 1].part, items[at + 3].part
                if kind(name) in _NAMES and kind(operator) in ("+", "-", "*", "&", "^"):
                    words = [Item(Place.OPERAND, TIGHT, word) for word in _WORD.findall(text_of(name, form))]
                    items[at : at + 4] = (*words, Item(Place.INFIX, level(text_of(operator, form)), operator))
        return items

    return repair


def bracketed(found: list[Part], form: Form) -> Part | None:
    return found[1] if len(found) == 3 and text_of(found[2], form) == b")" else None


def _sealed(items: list[Item]) -> list[Item]:
    return [item._replace(level=TIGHT) for item in items]


def is_redundant(inside: list[Item], before: Item | None, after: Item | None, form: Form) -> bool:
    """Whether parentheses round these items, between these neighbours, change nothing."""
    if before is None and after is None:
        return True
    inner = min((item.level or OPEN for item in inside), default=OPEN)
    if after and after.place is Place.SUFFIX:
        return inner == TIGHT and _takes_suffix(inside, after, form)
    return _holds_together(inner, before.level if before else OPEN, after.level if after else OPEN)


def _takes_suffix(inside: list[Item], suffix: Item, form: Form) -> bool:
    # `(a.b)(c)` calls a value, not a method.
    is_called = len(inside) > 1 and text_of(suffix.part, form)[:1] in b"({"
    return not is_called and not any(_is_optional(item, form) for item in inside)


def _holds_together(inner: int, left: int | None, right: int | None) -> bool:
    """Whether an operator of the inner level keeps its operands from the operators on either side."""
    if inner >= UNARY:
        return True
    if left is None or right is None or inner == OPEN:
        return False
    groups_right = inner % 2 == 0
    if groups_right:
        return inner >= left and inner > right
    return inner > left and inner >= right


def _is_optional(item: Item, form: Form) -> bool:
    """Parentheses end an optional chain: `(a?.b).c` is not `a?.b.c`."""
    text = text_of(item.part, form)
    return text.startswith(b"?") or text.endswith(b"?")
