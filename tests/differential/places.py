"""Memory other than a plain buffer of scalars, products that may wrap, and frees."""

from differential.expressions import Cast, Discard, Expression, Primary, lift
from differential.statements import Simple

ELEMENT_BYTES = {"char": 1, "int": 4, "float": 4, "long": 8}


class Array(Primary):
    """A thread's own array, or one in a struct. Its text may choose among structs that exist."""

    def __init__(self, text, buffer, kind):
        self.text, self.buffer, self.type = text, buffer, kind

    def __str__(self):
        return self.text

    def evaluate(self, state):
        return self.buffer, 0


class Text(Simple):
    """A statement that touches no memory. `write` gives its text once all sizes are settled."""

    def __init__(self, write):
        self.write = write

    def __str__(self):
        return self.write()

    def run(self, state):
        return None


class WideStore(Simple):
    """`((float4 *)pointer)[index] = 0`."""

    def __init__(self, api, element, lanes, pointer, index):
        self.api, self.element, self.lanes = api, element, lanes
        self.pointer, self.index = pointer, lift(index)

    def __str__(self):
        vector = f"{self.element}{self.lanes}"
        space, zero = (
            ("", f"{vector}{{}}") if self.api == "cuda" else ("__global ", f"({vector})(0)")
        )
        return f"(({space}{vector} *){self.pointer.operand()})[{self.index}] = {zero}"

    def run(self, state):
        buffer, offset = self.pointer.evaluate(state)
        first = offset + self.lanes * self.index.evaluate(state)
        state.trace.touch_wide(buffer, first, self.lanes, ELEMENT_BYTES[self.element])


class Rescaled(Expression):
    """`value * scale / scale`, as resampling code has it: `value`, unless the product wraps."""

    def __init__(self, value, scale, kind):
        self.value, self.scale, self.type = Cast(kind, value), Cast(kind, scale), kind

    def __str__(self):
        return f"{self.value} * {self.scale} / {self.scale}"

    def evaluate(self, state):
        value, scale = self.value.evaluate(state), self.scale.evaluate(state)
        trace = state.trace
        if not 0 <= value < 1 << 20:
            raise Discard("the position itself is out of range")
        trace.largest_scaled = max(trace.largest_scaled, value)
        product = self.type.wrap(value * scale)
        trace.wraps |= product != value * scale
        return abs(product) // scale * (1 if product >= 0 else -1)


class Free(Simple):
    def __init__(self, call, buffer):
        self.call, self.buffer = call, buffer

    def __str__(self):
        return f"{self.call}(d_{self.buffer})"

    def run(self, state):
        if self.buffer in state.trace.freed:
            raise Discard("freed twice")
        state.trace.freed.add(self.buffer)


class Reallocate:
    """Gives a freed buffer new memory of the same size. `write` gives that statement."""

    def __init__(self, write, buffer):
        self.write, self.buffer = write, buffer

    def lines(self):
        return [self.write()]

    def run(self, state):
        state.trace.freed.discard(self.buffer)
