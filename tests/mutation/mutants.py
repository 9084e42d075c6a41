"""Have mutmut rewrite a file so that it holds all its mutants, each behind a switch."""

import ast
from difflib import ndiff
from hashlib import sha256

from attrs import frozen
from mutmut.mutation.file_mutation import mutate_file_contents

# mutmut handles the first two itself, and an abstract method has nothing to mutate.
_LEFT_IN_PLACE = {"classmethod", "staticmethod", "abstractmethod"}


@frozen
class Mutant:
    name: str
    change: str
    digest: str
    """Identifies the mutated function's text, so that an edit to it voids a recorded kill."""

    @property
    def function(self):
        return self.name.partition("__mutmut_")[0]

    @property
    def folder(self):
        return self.name.split(".")[1]


class _Undecorated(ast.NodeTransformer):
    """mutmut skips decorated functions, so spell `@property` as `name = property(name)`."""

    def visit_FunctionDef(self, node):
        decorators = [ast.unparse(each) for each in node.decorator_list]
        if _LEFT_IN_PLACE.intersection(decorators):
            return node
        node.decorator_list = []
        calls = (f"{node.name} = {each}({node.name})" for each in reversed(decorators))
        return [node, *ast.parse("\n".join(calls)).body]


def plant(file):
    """Rewrite `file`, and yield its mutants."""
    plain = ast.unparse(_Undecorated().visit(ast.parse(file.read_text("utf-8"))))
    mutated = mutate_file_contents(str(file), plain)
    file.write_text(mutated.code, "utf-8")

    texts = {}
    for node in ast.walk(ast.parse(mutated.code)):
        if isinstance(node, ast.FunctionDef):
            name, node.name = node.name, "_"
            texts[name] = ast.unparse(node)
    module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
    for name in mutated.mutant_names:
        original = texts[f"{name.rpartition('_')[0]}_orig"]
        lines = ndiff(original.splitlines(), texts[name].splitlines())
        change = "\n".join(f"  {it[0]} {it[1:].strip()}" for it in lines if it[0] in "+-")
        digest = sha256(f"{module}.{name}{texts[name]}".encode()).hexdigest()
        yield Mutant(f"{module}.{name}", change, digest)
