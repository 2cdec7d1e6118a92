"""GLUT's event loop, which calls the registered handlers in any order, any number of times.

The loop itself is in the stand-in header. A handler that was registered on any path may be called.
"""

from __future__ import annotations

import re
from functools import partial

from launchlint.engine.model import CallSite, Model
from launchlint.engine.premises.handlers import Handled
from launchlint.engine.values import Int, Value, new_input, new_opaque, type_range
from launchlint.facts.findings import Reason
from launchlint.ir.program import Function
from launchlint.ir.types import INT
from launchlint.solver.terms import Variable

FIRST, ANY, LAST = range(3)  # the argument of __ll_dispatch
_AT_FIRST = ("glutReshapeFunc", "glutDisplayFunc")  # a window gets these as it opens
_AT_LAST = ("glutCloseFunc", "glutWMCloseFunc")
_BY_KEY = re.compile("Keyboard|Special")  # the user chooses their first argument
_LARGEST_WINDOW = 2**15


class _Handlers:
    def __init__(self) -> None:
        self.by_role: dict[str, dict[tuple[str, str], Function]] = {}
        self.running = False


def register(call: CallSite) -> Value:
    handlers, position = call.kept(_Handlers), int(call.name == "glutTimerFunc")
    for _, pointer in call.memory.live_targets(call.arguments[position]):
        function = call.function_in(pointer.region)
        if function is None and pointer.region.origin != "null":
            message = f"it is not known which function `{call.name}` gets on line {call.span.line}"
            call.path.caveat(Reason("indirect-call", message, "", call.span))
        known = handlers.by_role.setdefault(call.name, {})
        if function is None or (function.unit, function.key) in known:
            continue
        sites = call.program.sites_below(function)
        if handlers.running or not call.whole_program:
            call.path.miss(sites, f"`{call.name}` hands `{function.name}` to an event loop")
        if handlers.running:
            message = f"the handler `{function.name}` is added while the event loop runs"
            call.path.caveat(Reason("indirect-call", message, "", call.span))
        else:
            known[function.unit, function.key] = function
            call.kept(Handled).update(sites)
    return Int(new_opaque(INT))


def _handle(call: CallSite, role: str, handler: Function) -> None:
    arguments: list[Value] = [Int(new_opaque(each.type)) for each in handler.parameters]
    if arguments and _BY_KEY.search(role):
        key = handler.parameters[0]
        arguments[0] = Int(new_input(key.name, "input", 0, type_range(key.type)[1]))
    if role == "glutReshapeFunc":
        arguments = [Int(Variable("", "opaque", 1, _LARGEST_WINDOW)) for _ in arguments]
    call.invoke(handler, arguments, None)


def _one_of(call: CallSite, roles: list[str]) -> None:
    by_role = call.kept(_Handlers).by_role
    arms = [partial(_handle, call, r, each) for r in roles for each in by_role[r].values()]
    event = new_input("event", "input", 0, max(len(arms) - 1, 0))
    if arms:
        call.path.each([(event.equals(n), arm) for n, arm in enumerate(arms)])


def _dispatch(call: CallSite) -> None:
    handlers, when = call.kept(_Handlers), call.constant(0)
    if handlers.running:
        call.path.caveat(Reason("indirect-call", "a handler runs the event loop", "", call.span))
        return
    handlers.running, waiting = True, set(call.kept(Handled))
    call.kept(Handled).clear()
    try:
        for role in _AT_FIRST if when == FIRST else ():
            _one_of(call, [role] * (role in handlers.by_role))
        if when != FIRST:
            _one_of(call, [r for r in handlers.by_role if (r in _AT_LAST) == (when == LAST)])
    finally:
        handlers.running = False
        call.kept(Handled).update(waiting)


MODELS: dict[str, Model] = {"__ll_dispatch": _dispatch}
