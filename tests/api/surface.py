"""Describes what plugins can import. released.json is this file's output under release 94124ce."""

import ast
import inspect
import json
from functools import cached_property
from importlib import import_module

MODULES = (
    *("bounds", "contracts", "coverage", "examples", "samples", "scenarios", "wraps"),
    "wording",
)


def parameters(function):
    """Names, kinds and defaults, as they are written."""
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return [
        {p.KEYWORD_ONLY: "*, ", p.POSITIONAL_ONLY: "/, "}.get(p.kind, "") + str(p) for p in bare
    ]


def is_public(name):
    return not name.startswith("_") or name.endswith("__")


def describe(name, value):
    """Maps each name to the fields or parameters that it has, in order."""
    described = {name: parameters(value) if inspect.isfunction(value) else []}
    if inspect.isclass(value):
        if hasattr(value, "_fields"):
            described[name] = parameters(value)
        else:
            source = ast.walk(ast.parse(inspect.getsource(value)))
            fields = (n for n in source if isinstance(n, ast.Attribute))
            stored = (n for n in fields if isinstance(n.ctx, ast.Store))
            own = (n.attr for n in stored if ast.unparse(n.value) == "self")
            described |= {f"{name}.{field}": [] for field in own if is_public(field)}
        for member, held in vars(value).items():
            if is_public(member) and isinstance(held, property | cached_property):
                described[f"{name}.{member}"] = []
            elif is_public(member) and inspect.isfunction(held) and "launchlint" in held.__module__:
                described[f"{name}.{member}"] = parameters(held)
    return described


def defined_in(module):
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign):
            yield from (target.id for target in node.targets if target.id != "__all__")
    yield from getattr(module, "__all__", ())


def surface():
    api = import_module("launchlint.api")
    described = {}
    for name in api.__all__:
        described |= describe(name, getattr(api, name))
    for path in MODULES:
        module = import_module(f"launchlint.api.{path}")
        assert getattr(api, path) is module
        for name in filter(is_public, defined_in(module)):
            described |= describe(f"{path}.{name}", getattr(module, name))
    return described


if __name__ == "__main__":
    rows = (f"  {json.dumps(name)}: {json.dumps(parts)}" for name, parts in surface().items())
    print("{\n" + ",\n".join(rows) + "\n}")
