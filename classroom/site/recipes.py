"""Find the few statements of a lesson that an explorer needs, so that its page skips the rest."""

import ast
import symtable
import sys
from collections.abc import Iterator

IN_THE_BROWSER = {"numpy", "helpers", *sys.stdlib_module_names}


def shortest(cells: list[str]) -> str:
    """The last statement of the last cell, after the statements that set the names it uses."""
    statements = _statements(cells)
    last = len(statements) - 1
    kept, waiting = {last}, [last]
    for reader in waiting:
        outside, inside = _reads(statements[reader])
        # A function's body may look a name up at any time until the explorer has opened.
        for names, before in (outside | inside, reader), (inside, last):
            new = set(_setters(statements[:before], names)) - kept
            kept |= new
            waiting += new
    return "\n".join(ast.unparse(statements[at]) for at in sorted(kept))


def whole(cells: list[str]) -> str:
    """Everything so far, for an explorer that draws from a generator which others have used."""
    return "\n".join(map(ast.unparse, _statements(cells)))


def is_plain_call(code: str) -> bool:
    """Whether it is, imports apart, one call with fixed values, as `explorers.Ridge(seed=3)`."""
    *earlier, last = ast.parse(code).body
    imports = all(isinstance(line, ast.Import | ast.ImportFrom) for line in earlier)
    return imports and isinstance(last, ast.Expr) and set.union(*_reads(last)) == {"explorers"}


def missing_modules(recipe: str) -> list[str]:
    """What the recipe imports and the page's Python lacks."""
    imported: set[str] = set()
    for node in ast.walk(ast.parse(recipe)):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module or "")
    return sorted({name.partition(".")[0] for name in imported} - IN_THE_BROWSER)


def _statements(cells: list[str]) -> list[ast.stmt]:
    return [statement for cell in cells for statement in ast.parse(cell).body]


def _scope(statement: ast.stmt) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(statement), "cell", "exec")


def _setters(statements: list[ast.stmt], names: set[str]) -> Iterator[int]:
    """The places of the statements that give these names their final values."""
    for at, statement in reversed(list(enumerate(statements))):
        if _writes(statement) & names:
            yield at
            if isinstance(statement, ast.Assign | ast.FunctionDef):
                names = names - _binds(statement)


def _reads(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The lesson's names that it reads outside any function, and inside one."""
    found, scopes = [], [_scope(statement)]
    for scope in scopes:
        scopes += scope.get_children()
        symbols = scope.get_symbols()
        found.append({s.get_name() for s in symbols if s.is_global() and s.is_referenced()})
    return found[0], set().union(*found[1:])


def _binds(statement: ast.stmt) -> set[str]:
    symbols = _scope(statement).get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _writes(statement: ast.stmt) -> set[str]:
    """The names that it binds, and those that it changes in place, as in `y[3] = 0`."""
    names = _binds(statement)
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        for node in ast.walk(statement):
            if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
                names.add(ast.unparse(node).replace("[", ".").partition(".")[0])
    return names
