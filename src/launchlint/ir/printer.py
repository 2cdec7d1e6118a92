"""The IR as text: `describe` for messages, `show` for tests and debugging."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.types import Type

_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 3) for op in ops.split()}
_ASSIGNMENT, _CONDITIONAL, _PREFIX, _POSTFIX = 1, 2, 13, 14
_DEEPEST = 60

Printed = tuple[str, int]  # text, and the precedence of its outermost operator


def describe(expression: ir.Expr) -> str:
    """The expression roughly as its author wrote it."""
    return _Printer(exact=False).text(expression)


def show(function: Function) -> str:
    """The function with its implicit conversions, temporaries and destructors spelled out."""
    printer = _Printer(exact=True)
    parameters = ", ".join(printer.declaration(variable) for variable in function.parameters)
    kernel = "kernel " if function.kernel else ""
    lines = [f"{kernel}{function.result.name} {function.display}({parameters})"]
    lines += printer.nested(function.body)
    if function.device_body is not None:
        lines += ["on the device", *printer.nested(function.device_body)]
    return "\n".join(lines)


class _Printer:
    def __init__(self, exact: bool) -> None:
        self.exact = exact
        self.depth = 0

    def text(self, expression: ir.Expr, needs: int = 0) -> str:
        self.depth += 1
        printed = ("...", _POSTFIX) if self.depth > _DEEPEST else self.value(expression)
        self.depth -= 1
        return _bracket(printed, needs)

    def listed(self, expressions: Iterable[ir.Expr]) -> str:
        return ", ".join(self.text(expression) for expression in expressions)

    def name(self, variable: ir.Variable) -> str:
        return variable.name or f"${variable.slot}"

    def declaration(self, variable: ir.Variable) -> str:
        storage = f"{variable.storage} " if variable.storage else ""
        destructor = f" [{variable.destructor.name}]" if variable.destructor else ""
        return f"{storage}{variable.type.name} {self.name(variable)}{destructor}"

    def place(self, address: ir.Expr) -> Printed:
        """The object at `address`."""
        match address:
            case ir.Local(variable):
                return self.name(variable), _POSTFIX
            case ir.Global():
                return address.name, _POSTFIX
            case ir.Field(base, offset, name):
                if not name and not self.exact:
                    return self.place(base)
                return self.owner(base) + (name or f"@{offset}"), _POSTFIX
            case ir.Offset(base, amount, scale):
                index = self.text(amount) if scale >= 0 else "-" + self.text(amount, _PREFIX)
                return f"{self.array(base)}[{index}]", _POSTFIX
            case ir.Temporary(variable, value, extended):
                if not self.exact:
                    return self.value(value)
                kind = "extended" if extended else "temporary"
                destructor = f" [{variable.destructor.name}]" if variable.destructor else ""
                return f"{kind}({self.text(value)}){destructor}", _POSTFIX
            case ir.Load(inner, loaded) if loaded.reference and not self.exact:
                return self.place(inner)
            case ir.Call() if address.type.reference and not self.exact:
                return self.call(address), _POSTFIX
        return "*" + self.text(address, _PREFIX), _PREFIX

    def owner(self, address: ir.Expr) -> str:
        """What stands before a member's name."""
        text, precedence = self.place(address)
        if text == "*this" and not self.exact:
            return ""
        if precedence == _PREFIX and text.startswith("*"):
            pointer = text[1:]
            return f"({pointer})->" if pointer[0] in "*&(" else f"{pointer}->"
        return _bracket((text, precedence), _POSTFIX) + "."

    def array(self, base: ir.Expr) -> str:
        if isinstance(base, ir.Offset):  # a row of an array of arrays, or pointer arithmetic
            return _bracket(self.place(base), _POSTFIX)
        return self.text(base, _POSTFIX)

    def call(self, call: ir.Call) -> str:
        callee, arguments = call.callee, call.arguments
        if not self.exact and isinstance(callee, ir.FunctionRef) and len(arguments) == 2:  # noqa: SIM102
            if callee.name.endswith("operator[]"):
                return f"{_bracket(self.place(arguments[0]), _POSTFIX)}[{self.text(arguments[1])}]"
        if not self.exact and isinstance(callee, ir.FunctionRef) and call.types:
            owner, _, method = callee.name.rpartition("::")
            receiver = call.types[0].element
            if owner and receiver is not None and receiver.name.partition("<")[0] == owner:
                return f"{self.owner(arguments[0])}{method}({self.listed(arguments[1:])})"
        virtual = "virtual " if call.virtual and self.exact else ""
        return f"{virtual}{self.text(callee, _POSTFIX)}({self.listed(arguments)})"

    def address(self, address: ir.Expr, pointee: Type) -> Printed:
        printed = self.place(address)
        return printed if pointee.kind == "array" else ("&" + _bracket(printed, _PREFIX), _PREFIX)

    def value(self, node: ir.Expr) -> Printed:
        match node:
            case ir.Integer(value, kind):
                if kind.kind == "pointer" and value == 0:
                    return "NULL", _POSTFIX
                return str(value), _POSTFIX if value >= 0 else _PREFIX
            case ir.Floating(number):
                return repr(number), _POSTFIX if number >= 0 else _PREFIX
            case ir.SizeOf(operand, size):
                return (str(size) if operand.name == "?" else f"sizeof({operand.name})"), _POSTFIX
            case ir.String(text):
                return json.dumps(text.value, ensure_ascii=False), _POSTFIX
            case ir.Local(variable) | ir.Temporary(variable):
                return self.address(node, variable.type)
            case ir.Global() | ir.Field():
                return self.address(node, node.type)
            case ir.FunctionRef():
                return node.name, _POSTFIX
            case ir.DynamicType(record):
                return f"dynamic_type({record})", _POSTFIX
            case ir.Offset(base, amount, scale):
                return self.binary("+" if scale >= 0 else "-", base, amount)
            case ir.Load(address):
                return self.place(address)
            case ir.Assign(address, assigned):
                return f"{self.place(address)[0]} = {self.text(assigned)}", _ASSIGNMENT
            case ir.Update(op, address, amount):
                if node.yields == "old":
                    return _bracket(self.place(address), _POSTFIX) + op * 2, _POSTFIX
                return f"{self.place(address)[0]} {op}= {self.text(amount)}", _ASSIGNMENT
            case ir.Unary(op, argument):
                return op + self.text(argument, _POSTFIX if op == "-" else _PREFIX), _PREFIX
            case ir.Binary(op, left, right):
                return self.binary(op, left, right)
            case ir.Cast(argument, target):
                if node.explicit or self.exact:
                    return f"({target.name}){self.text(argument, _PREFIX)}", _PREFIX
                return self.value(argument)
            case ir.Conditional(condition, then, otherwise):
                arms = f"{self.text(then)} : {self.text(otherwise, _CONDITIONAL)}"
                return f"{self.text(condition, _CONDITIONAL + 1)} ? {arms}", _CONDITIONAL
            case ir.Sequence(before, result):
                if not self.exact:
                    return self.value(result)
                steps = [line.strip() for step in before for line in self.statement(step)]
                return f"({'; '.join([*steps, self.text(result)])})", _POSTFIX
        return self.compound(node), _POSTFIX

    def binary(self, op: str, left: ir.Expr, right: ir.Expr) -> Printed:
        level = _PRECEDENCE[op]
        return f"{self.text(left, level)} {op} {self.text(right, level + 1)}", level

    def compound(self, node: ir.Expr) -> str:
        match node:
            case ir.Aggregate(_, parts):
                if not self.exact:
                    return "{" + self.listed(part for _, _, part in parts) + "}"
                return "{" + ", ".join(f"@{at}: {self.text(part)}" for at, _, part in parts) + "}"
            case ir.Construct(constructor, arguments, built):
                zeroed = "zeroed " if node.zeroed and self.exact else ""
                name = constructor.name if self.exact else built.name
                return f"{zeroed}{name}({self.listed(arguments)})"
            case ir.New(element, elements, value, allocator, placement):
                text = allocator.name if allocator else "new"
                text += f" ({self.text(placement)})" if placement else ""
                text += f" {element.name}" + (f"[{self.text(elements)}]" if elements else "")
                return text + (f"({self.text(value)})" if value else "")
            case ir.Call():
                return self.call(node)
            case ir.Launch(kernel, grid, block, shared, stream, arguments):
                shape = self.listed((grid, block, shared, stream))
                return f"{self.text(kernel, _POSTFIX)}<<<{shape}>>>({self.listed(arguments)})"
            case ir.Opaque(_, operands):
                return f"opaque({self.listed(operands)})" if self.exact else "..."
            case ir.Lost(cause="call"):
                return f"{'.'.join(node.names) or '?'}({self.listed(node.arguments)})"
            case ir.Lost():
                named = ", ".join(self.place(variable)[0] for variable in node.variables)
                return f"lost({named})" if self.exact else "..."
        return "throw"

    def nested(self, statement: ir.Stmt) -> Iterator[str]:
        inner = statement.statements if isinstance(statement, ir.Block) else (statement,)
        return ("  " + line for each in inner for line in self.statement(each))

    def statement(self, node: ir.Stmt) -> Iterator[str]:
        match node:
            case ir.Block():
                yield from ("block", *self.nested(node))
            case ir.If(condition, then, otherwise):
                yield from (f"if {self.text(condition)}", *self.nested(then))
                if otherwise is not None:
                    yield from ("else", *self.nested(otherwise))
            case ir.Loop(condition, body, step, tests_first):
                head = "while" if tests_first else "do while"
                head += f" {self.text(condition)}" if condition else " true"
                yield from (head + (f" step {self.text(step)}" if step else ""), *self.nested(body))
            case ir.Switch(value, cases):
                yield f"switch {self.text(value)}"
                for case in cases:
                    yield "case " + ", ".join([*map(str, case.values), *["default"] * case.default])
                    yield from self.nested(ir.Block(case.statements))
            case ir.Try(body, handlers):
                yield from ("try", *self.nested(body))
                for handler in handlers:
                    yield from ("catch", *self.nested(handler))
            case _:
                yield self.line(node)

    def line(self, node: ir.Stmt) -> str:
        match node:
            case ir.Evaluate(expression):
                return self.text(expression)
            case ir.Declare(variable, value, size):
                text = self.declaration(variable) + (f" of {self.text(size)} bytes" if size else "")
                return text + (f" = {self.text(value)}" if value else "")
            case ir.DeclareStatic(static, first):
                return f"static {static.name} = {self.text(first)}"
            case ir.Initialise(address, first):
                return f"{self.place(address)[0]} := {self.text(first)}"
            case ir.Jump(kind, label):
                return f"{kind} {label}".rstrip()
            case ir.Label(name):
                return f"{name}:"
            case ir.Return(value, elided):
                return (
                    "return"
                    + (f" {self.text(value)}" if value else "")
                    + " [elided]" * bool(elided)
                )
            case ir.Asm(outputs, inputs):
                written = ", ".join(self.place(address)[0] for address, _ in outputs)
                return f"asm({written} : {self.listed(inputs)})" + " [jumps]" * node.jumps
            case ir.Assume(value, _, pointer):
                subject = f"extent({self.text(pointer)}) =" if pointer else "assume"
                return f"{subject} {self.text(value)}"
        raise TypeError(f"not a statement: {node!r}")


def _bracket(printed: Printed, needs: int) -> str:
    text, precedence = printed
    return text if precedence >= needs else f"({text})"
