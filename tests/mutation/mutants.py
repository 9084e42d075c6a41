"""mutmut's mutants, each as the new code of one function, which a running process can take on."""

import ast
import gc
import math
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from hashlib import sha256
from itertools import count, takewhile
from operator import eq
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

from mutmut.mutation.file_mutation import create_mutations


class Mutant(NamedTuple):
    file: Path
    lines: tuple[int, int]
    """The first and last line of the statement that is changed."""
    function: str
    original: str
    """The function's source."""
    edit: tuple[int, int, str]
    """The start and the end of the characters that are replaced, and what replaces them."""
    change: str
    is_wording: bool
    """Whether it only changes the letters of a phrase, such as a message."""

    @property
    def place(self):
        return f"{self.file}:{self.lines[0]} {self.function}"

    @property
    def digest(self):
        return sha256(f"{self.file}{self.function}{self.original}{self.edit}".encode()).hexdigest()[
            :16
        ]


_resolved = cache(Path.resolve)


def by_function(mutants):
    found = defaultdict(list)
    for each in mutants:
        found[_resolved(each.file), each.function].append(each)
    return found


def code_with(mutants):
    """The code of one function with the changes of all of `mutants`, or None if they clash."""
    source, function, reached = mutants[0].original, mutants[0].function, math.inf
    for start, end, new in sorted((each.edit for each in mutants), reverse=True):
        if end >= reached:
            return None
        source, reached = source[:start] + new + source[end:], start
    return _compiled(source, function)


@cache
def _compiled(source, function):
    is_method = "." in function  # It is compiled within a class, so that `super()` still works.
    try:
        code = compile("class C:\n" * is_method + source, "mutant", "exec")
    except SyntaxError:
        return None
    for name in ["C"] * is_method + [function.rpartition(".")[2]]:
        code = next(it for it in code.co_consts if isinstance(it, CodeType) and it.co_name == name)
    return code


def in_groups(mutants):
    """Few groups, each of which a process can take on all at once.

    Neighbours go to different groups, since two changes to one statement may cancel out.
    """
    groups = defaultdict(list)
    for siblings in by_function(mutants).values():
        together = defaultdict(list)
        for turn, each in enumerate(siblings):
            number = next(it for it in count(turn % 4) if code_with([*together[it], each]))
            together[number].append(each)
            groups[number].append(each)
    return list(groups.values())


def live_functions():
    """Every function in this process, by its file and its name, whatever has wrapped it."""
    found = defaultdict(list)
    gc.unfreeze()  # Frozen objects are not listed.
    for each in gc.get_objects():
        if type(each) is FunctionType and "refboost" in each.__code__.co_filename:
            found[Path(each.__code__.co_filename).resolve(), each.__code__.co_qualname].append(each)
    return found


def mutants_of(files):
    with ProcessPoolExecutor() as pool:
        return [each for found in pool.map(_mutants_in, files) for each in found]


def _mutants_in(file):
    lines = file.read_text("utf-8").splitlines(keepends=True)
    tree = ast.parse("".join(lines))
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        methods = (node for node in owner.body if isinstance(node, ast.FunctionDef))
        functions |= {f"{owner.name}.{node.name}": node for node in methods}
    for node in ast.walk(tree):  # mutmut would skip whatever is decorated.
        for each in getattr(node, "decorator_list", ()):
            lines[each.lineno - 1 : each.end_lineno] = ["\n"] * (1 + each.end_lineno - each.lineno)

    module, mutations, *_ = create_mutations(str(file), "".join(lines))
    mutants = {}
    for mutation in mutations:
        span = mutation.source_span
        for name, node in functions.items():
            if span and node.body[0].lineno <= span.start_line <= node.end_lineno:
                old, new = map(
                    module.code_for_node, (mutation.original_node, mutation.mutated_node)
                )
                before = "".join(lines[node.lineno - 1 : span.start_line - 1])
                start = lines[span.start_line - 1][: span.start_column]
                end = lines[span.end_line - 1][span.end_column :]
                original = "".join(lines[node.lineno - 1 : node.end_lineno])
                after = "".join(lines[span.end_line : node.end_lineno])
                edit = _difference(original, before + start + new + end + after)
                is_wording = (
                    type(mutation.original_node).__name__ == "SimpleString"
                    and " " in old[1:-1].strip()
                )
                shown = (" ".join((start + it + end).split()) for it in (old, new))
                change = "  - {}\n  + {}".format(*shown)
                statement = _statement_at(node, span.start_line)
                mutant = Mutant(file, statement, name, original, edit, change, is_wording)
                mutants[name, edit] = mutant
    return [each for each in mutants.values() if code_with([each])]


def _difference(old, new):
    start = sum(takewhile(bool, map(eq, old, new)))
    kept = sum(takewhile(bool, map(eq, old[start:][::-1], new[start:][::-1])))
    return start, len(old) - kept, new[start : len(new) - kept]


def _statement_at(function, line):
    """The lines of the innermost statement, leaving out any body that it has."""
    around = (it for it in ast.walk(function) if isinstance(it, ast.stmt))
    node = max(
        (it for it in around if it.lineno <= line <= it.end_lineno), key=lambda it: it.lineno
    )
    return node.lineno, max(line, node.body[0].lineno - 1) if hasattr(
        node, "body"
    ) else node.end_lineno
