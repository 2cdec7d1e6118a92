"""Bytes that are read but that nothing wrote, and guarded work that no thread does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from launchlint.facts.trace import Access, Allocation, Launch, Limit, Trace, Transfer
from launchlint.queries.bounds import thread_order, thread_question
from launchlint.queries.examples import Example, Finder, Question
from launchlint.queries.samples import Sample, Write, Writes, launch_write, samples, transfer_write
from launchlint.queries.severity import Evidence
from launchlint.queries.unfollowed.stored import weigh_floored
from launchlint.solver.prover import slope
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    FALSE,
    ONE,
    OPAQUE_KINDS,
    ZERO,
    Term,
    Variable,
    in_order,
    variables_of,
)

PROBES = (1.0, 0.0, 0.618, 0.382, 0.854, 0.236)  # places in a buffer at which gaps are sought
MAX_READERS = 12
DEVICE_SPACES = ("device", "managed")


class Gap(NamedTuple):
    """An element that is read although nothing has written it."""

    buffer: Allocation
    byte: int
    element_size: int
    extent: int
    example: Example
    read: Access
    author: Launch | Transfer  # the last that wrote some of the buffer
    through: Transfer | None = None  # the copy that takes it to the host


class Unreached(NamedTuple):
    """Work within a kernel's own guard that falls to a block or a thread that is not launched."""

    access: Access
    limit: Limit
    axis: int
    example: Example
    step: int = 0  # from one block's first item to the next one's, if the work lies between them


class _Reader(NamedTuple):
    order: int
    looped: bool
    access: Access
    launch: Launch | None
    through: Transfer | None = None


class Coverage:
    def __init__(self, finder: Finder, trace: Trace):
        self._finder, self._trace = finder, trace
        self.writes = Writes(trace)
        self._reads: dict[Allocation, list[_Reader]] = {}
        for access in trace.host_accesses:
            self._note(_Reader(access.order, access.looped, access, None))
        for launch in trace.launches:
            for access in launch.accesses:
                self._note(_Reader(launch.order, launch.looped, access, launch))

    def _note(self, reader: _Reader) -> None:
        reads = not reader.access.write or reader.access.updates
        if reads and not reader.access.offset.mentions(*OPAQUE_KINDS):
            self._reads.setdefault(reader.access.buffer, []).append(reader)

    def gaps(self) -> Iterator[Gap]:
        for reservation in self._trace.reservations:
            buffer = reservation.buffer
            if buffer.space in DEVICE_SPACES and not buffer.initialised:
                yield from self._first(self._device_gaps(buffer, reservation.size))
        seen = set()
        for transfer in self._trace.transfers:
            if transfer.span not in seen:
                seen.add(transfer.span)
                yield from self._first(self._short_readback(transfer))

    @staticmethod
    def _first(gaps: Iterator[Gap]) -> list[Gap]:
        return [gap for gap in [next(gaps, None)] if gap is not None]

    def _readers(self, buffer: Allocation) -> list[_Reader]:
        readers = list(self._reads.get(buffer, ()))
        for copy in self._trace.transfers:
            flat = copy.height.constant == 1 and copy.depth.constant == 1
            if flat and copy.source and copy.target and copy.source.buffer is buffer:
                later = (r for r in self._reads.get(copy.target.buffer, ()) if r.order > copy.order)
                readers += (
                    r._replace(order=copy.order, looped=copy.looped, through=copy)
                    for r in later
                    if r.launch is None
                )
        distinct = {(r.access.span, r.through and r.through.span): r for r in reversed(readers)}
        return sorted(distinct.values(), key=lambda reader: reader.order)[:MAX_READERS]

    def _earlier(self, buffer: Allocation, reader: _Reader) -> list[Write] | None:
        """What may have written the buffer before; None if that is not known."""
        for doubt in (self.writes.touched.get(buffer), self.writes.stray):
            if doubt is not None and (reader.looped or doubt <= reader.order):
                return None
        return [w for w in self.writes.to(buffer) if reader.looped or w.order <= reader.order]

    def _device_gaps(self, buffer: Allocation, extent: Term) -> Iterator[Gap]:
        if extent.mentions(*OPAQUE_KINDS, "counter"):
            return
        for reader in self._readers(buffer):
            writes = self._earlier(buffer, reader) or []
            authors = [
                w for w in writes if w.order < reader.order and not isinstance(w.author, Access)
            ]
            if not authors or any(w.offset is ZERO and w.size is extent for w in writes):
                continue
            author = max(authors, key=lambda write: write.order).author
            assert not isinstance(author, Access)
            if isinstance(author, Transfer) and _updates_in_place(reader):
                writes = [w for w in writes if w.author is not reader.launch]
            step = reader.access.type.size or (buffer.element.size if buffer.element else 1)
            guard = reader.launch.guard if reader.launch else reader.access.guard
            shape = author.grid if isinstance(author, Launch) else (author.width,)
            for sample in samples(self._finder, guard, (extent, *shape)):
                if isinstance(author, Launch) and self._refused(sample, author):
                    continue
                runs = (*sample.guard, *author.guard, *getattr(author, "running", ()))
                if not self._finder.solver.satisfiable(runs):
                    continue  # a launch that is refused is another rule's matter
                size = sample.fix(extent).value
                for byte in _probes(size, step):
                    if sample.unwritten(writes, byte) and self._read(sample, reader, byte):
                        first = sample.start_of_gap(writes, 0, byte, step)
                        example = self._read(sample, reader, first, extent, *shape)
                        byte = first if example else byte
                        example = example or self._read(sample, reader, byte, extent, *shape)
                        if example is not None:
                            if reader.launch:
                                example.resting_on(Evidence.READ_BY_KERNEL)
                            if isinstance(author, Launch):
                                example = weigh_floored(self._finder, example, author)
                            yield Gap(
                                buffer,
                                byte,
                                step,
                                size,
                                example,
                                reader.access,
                                author,
                                reader.through,
                            )

    def _refused(self, sample: Sample, launch: Launch) -> bool:
        """A launch that never runs is another rule's finding."""
        return not self._finder.solver.satisfiable([sample.fix(c) for c in launch.running])

    def _read(self, sample: Sample, reader: _Reader, byte: int, *about: Term) -> Example | None:
        """An example in which the reader is certain to get this byte of the buffer."""
        access, copy = reader.access, reader.through
        if not reader.launch and _is_chosen_by_data(access):
            return None
        place, fault, guard = byte + ZERO, ~FALSE, access.guard
        if copy is not None and copy.source is not None and copy.target is not None:
            place = copy.target.offset + byte - copy.source.offset
            fault = (copy.source.offset <= byte) & (copy.source.offset + copy.width > byte)
            guard = (*guard, *copy.guard)
            landed = sample.fix(place).constant
            since = [
                w for w in self.writes.to(access.buffer) if copy.order < w.order < access.order
            ]
            if landed is None or not sample.unwritten(since, landed):
                return None
            if copy.order < self.writes.touched.get(access.buffer, 0) < access.order:
                return None
        fault &= (access.offset <= place) & (access.offset + access.size > place)
        question = (
            thread_question(reader.launch, access, fault)
            if reader.launch
            else Question(fault, guard)
        )
        return self.at_sample(sample, question, about)

    def at_sample(
        self, sample: Sample, question: Question, about: Sequence[Term]
    ) -> Example | None:
        example = self._finder.examine(question._replace(host=(*question.host, *sample.guard)))
        if not isinstance(example, Example) or example.loaded:
            return None
        values = example.values | sample.values
        lost = any(condition.mentions("lost") for condition in question.host)
        result = Example(values, question, example.context)
        result.inputs = self._finder.deciding_inputs(values, about)
        result.evidence = frozenset({Evidence.ORDINARY_INPUT if result.inputs else Evidence.ALWAYS})
        if any(variable.is_state for variable in result.inputs):
            result.resting_on(Evidence.PROGRAM_STATE)
        return result.resting_on(Evidence.UNFOLLOWED_CONDITION) if lost else result

    def _short_readback(self, copy: Transfer) -> Iterator[Gap]:
        """A copy that leaves the end of a result on the device, and the host then reads it all."""
        target, source = copy.target, copy.source
        if target is None or source is None or target.extent is None or source.extent is None:
            return
        if target.buffer.space not in ("host", "pinned") or source.buffer.space != "device":
            return
        if (
            target.offset is not ZERO
            or source.offset is not ZERO
            or copy.end(target) is target.extent
        ):
            return
        writes = self.writes.to(target.buffer)
        copies = [w for w in writes if isinstance(w.author, Transfer)]
        uploaded = any(t.source and t.source.buffer is target.buffer for t in self._trace.transfers)
        if (
            uploaded
            or target.buffer in self.writes.touched
            or target.extent.mentions(*OPAQUE_KINDS)
        ):
            return
        if target.extent is source.extent:
            # What the host put there before the copy was only a placeholder.
            writes = [w for w in writes if w in copies or w.order > copy.order]
        results = [w for w in self.writes.to(source.buffer) if isinstance(w.author, Launch)]
        fetched = [
            transfer_write(t, t.source)
            for t in self._trace.transfers
            if t.source and t.source.buffer is source.buffer
        ]
        for reader in self._readers(target.buffer):
            if reader.order < copy.order or reader.launch or reader.through:
                continue
            step = reader.access.type.size or 1
            for sample in samples(self._finder, reader.access.guard, (target.extent, copy.width)):
                size, end = (
                    sample.fix(target.extent).constant,
                    sample.fix(copy.end(target)).constant,
                )
                if size is None or end is None or not 0 < end <= size - step:
                    continue
                byte = -(-end // step) * step
                if sample.unwritten([*writes, *fetched], byte) and not sample.unwritten(
                    results, byte
                ):
                    example = self._read(sample, reader, byte, target.extent, copy.width)
                    if example is not None:
                        yield Gap(target.buffer, byte, step, size, example, reader.access, copy)

    def unreached(self, launch: Launch) -> Unreached | None:
        tried: set[tuple[Allocation, Term | None, int]] = set()
        for access in launch.accesses:
            if not access.write or access.buffer.space in ("shared", "private"):
                continue
            for limit in launch.limits:
                for axis, block in enumerate(launch.block_index):
                    key = (access.buffer, limit.holds, axis)
                    bounded = limit.holds in access.guard and block in limit.value.variables
                    if bounded and block in access.offset.variables and key not in tried:
                        tried.add(key)
                        example = self._beyond_grid(launch, access, limit, axis)
                        if example is not None:
                            return Unreached(access, limit, axis, example)
                        if between := self._between_blocks(launch, access, limit, axis):
                            return between
            for axis, own_grid in _grids_taken_for_blocks(launch, access):
                if (access.buffer, None, axis) not in tried:
                    tried.add((access.buffer, None, axis))
                    if between := self._between_blocks(launch, access, own_grid, axis):
                        return between
        return None

    def _beyond_grid(
        self, launch: Launch, access: Access, limit: Limit, axis: int
    ) -> Example | None:
        """Asks whether one block more would have written something that no launched one does."""
        block, count = launch.block_index[axis], launch.grid[axis]
        if _strides_over_grid(access, block, count) or launch.doubts:
            return None
        running = [c for c in launch.running if block not in c.variables]
        fault = block.equals(count) & (access.offset >= 0) & (limit.value < limit.limit)
        if access.extent is not None:
            fault &= access.offset + access.size <= access.extent
        thread, size = launch.thread_index[axis], launch.block[axis]
        if slope(limit.value, block) is count and self._finder.impossible(
            launch.guard, count >= size
        ):
            fault &= thread.equals(size - 1)  # blocks overlap, so its first threads add nothing
        kernel = (*running, *access.guard)
        if self._finder.impossible((*launch.guard, *kernel), block >= count):
            return None
        writes = [
            write
            for write in self.writes.to(access.buffer)
            if isinstance(write.author, Launch)
            and (
                write.author.kernel == launch.kernel
                or (write.order > launch.order and write.author.calls == launch.calls)
            )
        ]
        question = Question(
            fault, launch.guard, kernel, least=(access.offset, *thread_order(launch))
        )
        return self._left_out(launch, access, question, writes, (limit.limit, count))

    def _between_blocks(
        self, launch: Launch, access: Access, limit: Limit, axis: int
    ) -> Unreached | None:
        """The same for one thread more in a block, where blocks start further apart than that."""
        thread, size = launch.thread_index[axis], launch.block[axis]
        step = slope(limit.value, launch.block_index[axis])
        if not isinstance(thread, Variable) or step is None or step is size or launch.doubts:
            return None
        if slope(limit.value, thread) is not ONE or thread not in access.offset.variables:
            return None
        extra = Substitution({thread: size})
        missing = access._replace(offset=extra(access.offset))
        fault = (step > size) & (missing.offset >= 0)
        if access.extent is not None:
            fault &= missing.offset + access.size <= access.extent
        running = (c for c in launch.running if thread not in c.variables)
        kernel = (*running, *map(extra, access.guard))
        if self._finder.impossible((*launch.guard, *kernel), fault, quick=True):
            return None
        writes = [w for w in self.writes.to(access.buffer) if isinstance(w.author, Launch)]
        # It may be the other half of a pair, which is only read.
        uses = [a for a in launch.accesses if a.buffer is access.buffer]
        if step is launch.grid[axis]:  # the grid's size seems to be taken for the block's
            writes = [w for w in writes if getattr(w.author, "kernel", "") == launch.kernel]
            uses = [a for a in uses if Substitution({thread: 0})(a.offset) is missing.offset]
        writes += (launch_write(launch, a) for a in uses)
        question = Question(fault, launch.guard, kernel, least=(missing.offset,))
        example = self._left_out(launch, missing, question, writes, (limit.limit, step))
        return None if example is None else Unreached(missing, limit, axis, example, example(step))

    def _left_out(
        self,
        launch: Launch,
        access: Access,
        question: Question,
        writes: Sequence[Write],
        about: tuple[Term, Term],
    ) -> Example | None:
        """An example of the question in which nothing else makes up for the access."""
        for sample in samples(self._finder, launch.guard, (*about, access.offset, *launch.block)):
            example = self.at_sample(sample, question, about)
            if example is None or not sample.unwritten(writes, example(access.offset)):
                continue
            if not self._host_finishes(sample, launch, access.buffer, example(access.offset)):
                return example
        return None

    def _host_finishes(self, sample: Sample, launch: Launch, buffer: Allocation, byte: int) -> bool:
        """Whether the host computes this byte of the result itself, after the launch."""
        places = [(buffer, byte, launch.order)]
        for copy in self._trace.transfers:
            source, target = copy.source, copy.target
            if source and target and source.buffer is buffer and copy.order > launch.order:
                landed = sample.fix(target.offset + byte - source.offset).constant
                fetched = sample.hits(transfer_write(copy, source), byte)
                since = copy.order if fetched else launch.order
                places += [] if landed is None else [(target.buffer, landed, since)]
        for holder, at, since in places:
            later = (write for write in self.writes.to(holder) if write.order > since)
            own = [write for write in later if isinstance(write.author, Access)]
            # Code that also writes the first element is no remainder: it clears or rescales all.
            if any(sample.hits(w, at) and not sample.hits(w, at - byte) for w in own):
                return True
        return False


def _grids_taken_for_blocks(launch: Launch, access: Access) -> Iterator[tuple[int, Limit]]:
    """Axes on which a grid of `n / size` blocks steps by its own count, each with the work `n`."""
    for axis, (count, size) in enumerate(zip(launch.grid, launch.block, strict=True)):
        thread, block = launch.thread_index[axis], launch.block_index[axis]
        if count.op == "div" and count.args[1] is size and thread in access.offset.variables:
            unit = slope(access.offset, thread)
            if unit is not None and slope(access.offset, block) is unit * count:
                yield axis, Limit(block * count + thread, count * size, False, access.span, "")


def _is_chosen_by_data(read: Access) -> bool:
    """Whether data that this trip has loaded, such as a flag, decides if the host reads it."""
    trips = [v.id for v in read.offset.variables if v.kind == "counter"]
    loaded = (v for v in variables_of(read.guard) if v.kind == "data")
    return bool(trips) and any(v.id > min(trips) for v in loaded)


def _updates_in_place(reader: _Reader) -> bool:
    """Whether each thread of a launch writes only the bytes that it has just read."""
    read = reader.access
    return reader.launch is not None and all(
        write.offset is read.offset
        and write.order >= read.order
        and {*read.guard} <= {*write.guard}
        for write in reader.launch.accesses
        if write.write and write.buffer is read.buffer
    )


def _strides_over_grid(access: Access, block: Term, count: Term) -> bool:
    per_block = slope(access.offset, block)
    counters = (v for v in in_order(access.offset.variables) if v.kind == "counter")
    return per_block is not None and any(
        slope(access.offset, k) is per_block * count for k in counters
    )


def _probes(size: int, step: int) -> list[int]:
    last = size // step - 1
    return list(dict.fromkeys(round(last * place) * step for place in PROBES)) if last >= 0 else []
