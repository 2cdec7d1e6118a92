"""Takes a one-file program through the engine alone: no project, no rules, no command."""

from frontend.lowered import lower_text

from launchlint.engine.executor import execute
from launchlint.facts.profile import Profile
from launchlint.ir import nodes as ir
from launchlint.ir.walk import walk
from launchlint.models.library import Library


class OneUnit:
    """The part of `Program` that these programs need. Launches count only where they stand."""

    def __init__(self, unit):
        self.unit = unit

    def function(self, reference, unit):
        return self.unit.functions.get(reference.key)

    def variable(self, reference, unit):
        return self.unit.variables.get(reference.key)

    def record(self, name, unit):
        return self.unit.records.get(name)

    def sites_below(self, function):
        return frozenset(node.site for node in walk(function.body) if isinstance(node, ir.Launch))

    def uses_gpu(self, function):
        return bool(self.sites_below(function))

    def constructed_globals(self, main):
        return ()

    def globals_changed(self, function):
        return ()


def trace_of(folder, source, **models):
    """The trace of `main`, with a model for each function that is named."""
    unit = lower_text(folder, source)
    assert not unit.errors
    [main] = [function for function in unit.functions.values() if function.name == "main"]
    return execute(OneUnit(unit), main, Library(list(models.items())), Profile())


def shown(*terms):
    return tuple(map(str, terms))
