"""Cut a Python file down to some of its definitions and whatever they use."""

import ast
import symtable

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def excerpt(source: str, wanted: set[str]) -> str:
    statements = [(_text(source, node), _sets(node)) for node in ast.parse(source).body]
    needed = wanted | {"*", "annotations"}  # a star import, and the import from __future__
    kept: dict[int, str] = {}
    while new := {
        place: text
        for place, (text, names) in enumerate(statements)
        if place not in kept and names & needed
    }:
        kept |= new
        for text in new.values():
            needed |= _globals(symtable.symtable(text, "checks.py", "exec"))
    return "\n".join(kept[place] for place in sorted(kept))


def _text(source: str, node: ast.stmt) -> str:
    decorators = [f"@{ast.unparse(each)}" for each in getattr(node, "decorator_list", [])]
    return "\n".join([*decorators, ast.get_source_segment(source, node) or ""])


def _globals(scope: symtable.SymbolTable) -> set[str]:
    """The global names in use, so that a local `key` does not bring a global `key` along."""
    used = [symbol for symbol in scope.get_symbols() if symbol.is_referenced()]
    names = {symbol.get_name() for symbol in used if symbol.is_global()}
    return names.union(*map(_globals, scope.get_children()))


def _sets(node: ast.AST) -> set[str]:
    """The names that a statement binds, or changes as `table[0] = 1` and `table.sort()` do."""
    match node:
        case _ if isinstance(node, Definition):
            return {node.name}
        case ast.alias():
            return {(node.asname or node.name).partition(".")[0]}
        case ast.comprehension() | ast.Lambda():
            return set()
        case ast.Name(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return _root(node)
        case ast.Attribute(ctx=ast.Store()) | ast.Expr(ast.Call(ast.Attribute())):
            return _root(node)
    return set().union(*map(_sets, ast.iter_child_nodes(node)))


def _root(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id}
    inner = node.func if isinstance(node, ast.Call) else getattr(node, "value", None)
    return _root(inner) if isinstance(inner, ast.AST) else set()
