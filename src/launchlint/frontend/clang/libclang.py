"""A thin ctypes layer over libclang's C API. It costs a fraction of `clang.cindex`."""

from __future__ import annotations

import ctypes
import importlib.util
import os
from collections.abc import Callable
from ctypes import Structure, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any, Generic, TypeVar

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.request import ParseFailure

T = TypeVar("T")
_CONTINUE, _RECURSE = 1, 2
_EVALUATED_INTEGER, _EVALUATED_FLOAT = 1, 2


class lazy(Generic[T]):
    """`functools.cached_property` without the lock that it takes before Python 3.12."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.name = compute.__name__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        value = instance.__dict__[self.name] = self.compute(instance)
        return value


class asked(Generic[T]):
    """A `lazy` attribute that is one call of libclang, without the second Python frame."""

    def __init__(self, function: str) -> None:
        self.function = function

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        value: T = getattr(api, self.function)(instance)
        instance.__dict__[self.name] = value
        return value


class _Operands:
    """A cursor's `lazy` children that are expressions. No attribute is asked for more often."""

    def __get__(self, instance: Any, owner: type | None = None) -> list[Cursor]:
        known = instance.__dict__
        found: list[Cursor] | None = known.get("children")
        if found is None:
            found = known["children"] = []
            api.visitChildren(instance, _COLLECT_CHILD, ctypes.py_object(found))
        for child in found:
            if child.kind not in kinds.EXPRESSIONS:
                found = [child for child in found if child.kind in kinds.EXPRESSIONS]
                break
        known["operands"] = found
        return found


class Handle(c_void_p):
    """An opaque pointer. As a subclass it is returned as itself, not as an int."""


class String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class Location(Structure):
    _fields_ = (("manager", c_size_t), ("options", c_size_t), ("raw", c_uint))


class Range(Structure):
    _fields_ = (("manager", c_size_t), ("options", c_size_t), ("start", c_uint), ("end", c_uint))


class RangeList(Structure):
    _fields_ = (("count", c_uint), ("ranges", ctypes.POINTER(Range)))


class UnsavedFile(Structure):
    _fields_ = (("path", c_char_p), ("contents", c_char_p), ("length", ctypes.c_ulong))


class ClangType(Structure):
    _fields_ = (("kind", c_int), ("identity", c_size_t), ("unit", c_size_t))

    @property
    def canonical(self) -> ClangType:
        canonical: ClangType = api.getCanonicalType(self)
        return canonical

    @property
    def spelling(self) -> str:
        return text(api.getTypeSpelling(self))

    @property
    def declaration(self) -> Cursor:
        declaration: Cursor = api.getTypeDeclaration(self)
        return declaration

    def members(self, visit: Any) -> list[Cursor]:
        """Its fields, methods or bases; unlike `children`, also of an instantiated class."""
        found: list[Cursor] = []
        visit(self, _COLLECT_MEMBER, ctypes.py_object(found))
        return found


class Cursor(Structure):
    """A node of clang's tree. `declared` identifies a declaration, and `node` a statement."""

    _fields_ = (
        ("kind", c_int),
        ("extra", c_int),
        ("declared", c_size_t),
        ("node", c_size_t),
        ("unit", c_size_t),
    )

    type = asked[ClangType]("getCursorType")
    extent = asked[Range]("getCursorExtent")
    location = asked[Location]("getCursorLocation")

    @lazy
    def children(self) -> list[Cursor]:
        found: list[Cursor] = []
        api.visitChildren(self, _COLLECT_CHILD, ctypes.py_object(found))
        return found

    operands = _Operands()

    def children_outside(self, unwanted: range) -> list[Cursor]:
        found: list[Cursor] = []
        api.visitChildren(self, _COLLECT_CHILD, ctypes.py_object(found))
        return [child for child in found if child.kind not in unwanted]

    def forget_children(self) -> None:
        """Freeing them soon keeps a long function's cursors out of memory, and is faster."""
        forget = self.__dict__.pop
        forget("children", None)
        forget("operands", None)
        forget("initialiser", None)

    def descendants(self) -> list[Cursor]:
        found: list[Cursor] = []
        api.visitChildren(self, _COLLECT_DESCENDANT, ctypes.py_object(found))
        return found

    @lazy
    def spelling(self) -> str:
        return text(api.getCursorSpelling(self))

    @property
    def usr(self) -> str:
        return text(api.getCursorUSR(self))

    @property
    def start(self) -> Location:
        extent = self.extent
        return Location(extent.manager, extent.options, extent.start)

    @property
    def end(self) -> Location:
        """Just past the last token or, if that is in a macro's body, past the macro's use."""
        extent = self.extent
        return Location(extent.manager, extent.options, extent.end)

    @lazy
    def referenced(self) -> Cursor | None:
        return _present(api.getCursorReferenced(self))

    @lazy
    def definition(self) -> Cursor | None:
        return _present(api.getCursorDefinition(self))

    @lazy
    def first_declaration(self) -> Cursor:
        first: Cursor = api.getCanonicalCursor(self)
        return first

    @lazy
    def parent(self) -> Cursor | None:
        return _present(api.getCursorSemanticParent(self))

    @lazy
    def template(self) -> Cursor | None:
        """What it was instantiated from."""
        return _present(api.getSpecializedCursorTemplate(self))

    @lazy
    def initialiser(self) -> Cursor | None:
        return _present(api.Cursor_getVarDeclInitializer(self))

    @lazy
    def parameters(self) -> list[Cursor]:
        count = api.Cursor_getNumArguments(self)
        return [api.Cursor_getArgument(self, index) for index in range(count)]

    @lazy
    def attributes(self) -> list[Cursor]:
        if not api.Cursor_hasAttrs(self):
            return []
        return [child for child in self.children if child.kind in kinds.ATTRIBUTES]

    def has(self, attribute: int) -> bool:
        return any(child.kind == attribute for child in self.attributes)

    def evaluate(self) -> int | float | None:
        """The constant value. Side effects are ignored."""
        result = api.Cursor_Evaluate(self)
        if not result:
            return None
        value = None
        kind = api.EvalResult_getKind(result)
        if kind == _EVALUATED_FLOAT:
            value = api.EvalResult_getAsDouble(result)
        elif kind == _EVALUATED_INTEGER and api.EvalResult_isUnsignedInt(result):
            value = api.EvalResult_getAsUnsigned(result)
        elif kind == _EVALUATED_INTEGER:
            value = api.EvalResult_getAsLongLong(result)
        api.EvalResult_dispose(result)
        return value

    def overridden(self) -> list[Cursor]:
        array, count = ctypes.POINTER(Cursor)(), c_uint()
        api.getOverriddenCursors(self, byref(array), byref(count))
        found = [Cursor.from_buffer_copy(array[index]) for index in range(count.value)]
        api.disposeOverriddenCursors(array)
        return found


def _present(cursor: Cursor) -> Cursor | None:
    return None if cursor.kind in kinds.INVALID else cursor


def _collect_child(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return _CONTINUE


def _collect_descendant(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return _RECURSE


def _collect_member(cursor: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return _CONTINUE


def _collect_file(file: Handle, _stack: int, _depth: int, found: list[Handle]) -> None:
    found.append(file)


def _collect_inclusion(file: Handle, stack: Any, depth: int, found: list[Any]) -> None:
    if depth:
        found.append((file, Location.from_buffer_copy(stack[depth - 1])))


# ctypes swallows an exception in a callback and so would cut a walk short: these cannot raise.
_VISITOR = ctypes.PYFUNCTYPE(c_int, Cursor, Cursor, ctypes.py_object)
_COLLECT_CHILD = _VISITOR(_collect_child)
_COLLECT_DESCENDANT = _VISITOR(_collect_descendant)
_COLLECT_MEMBER = ctypes.PYFUNCTYPE(c_int, Cursor, ctypes.py_object)(_collect_member)
COLLECT_FILE = ctypes.PYFUNCTYPE(None, Handle, c_void_p, c_uint, ctypes.py_object)(_collect_file)
COLLECT_INCLUSION = ctypes.PYFUNCTYPE(
    None, Handle, ctypes.POINTER(Location), c_uint, ctypes.py_object
)(_collect_inclusion)

# Functions that are not listed return an int, or nothing.
_RESULTS: dict[Any, str] = {
    Cursor: """getTranslationUnitCursor getCursorReferenced getCursorDefinition getCanonicalCursor
        getCursorSemanticParent getSpecializedCursorTemplate Cursor_getVarDeclInitializer
        Cursor_getArgument getTypeDeclaration getOverloadedDecl""",
    ClangType: """getCursorType getCanonicalType getUnqualifiedType getPointeeType getElementType
        getArgType getResultType getEnumDeclIntegerType Type_getValueType
        Cursor_getTemplateArgumentType""",
    String: """getCursorSpelling getTypeSpelling getCursorUSR getFileName getDiagnosticSpelling
        getCursorPrettyPrinted Cursor_getGCCAssemblyTemplate""",
    Location: "getCursorLocation getDiagnosticLocation getLocationForOffset",
    Range: "getCursorExtent",
    Handle: """createIndex Cursor_Evaluate getDiagnosticSetFromTU getDiagnosticInSet getFile
        getCursorPrintingPolicy""",
    c_void_p: "getFileContents",
    c_char_p: "getCString",
    ctypes.c_double: "EvalResult_getAsDouble",
    ctypes.c_ulonglong: "EvalResult_getAsUnsigned",
    ctypes.c_longlong: """EvalResult_getAsLongLong Type_getSizeOf Type_getAlignOf getNumElements
        getEnumConstantDeclValue Cursor_getOffsetOfField getOffsetOfBase
        Cursor_getTemplateArgumentValue""",
    ctypes.POINTER(RangeList): "getAllSkippedRanges",
}
_RESULT_OF = {name: result for result, names in _RESULTS.items() for name in names.split()}


@cache
def bundle_directory() -> str:
    """Where the libclang-ng wheel keeps the library and clang's own headers."""
    spec = importlib.util.find_spec("clang")
    folders = list(spec.submodule_search_locations or ()) if spec else []
    return os.path.join(folders[0], "native") if folders else ""


def library_path() -> str:
    if chosen := os.environ.get("LAUNCHLINT_LIBCLANG"):
        return chosen
    for name in ("libclang.so", "libclang.dylib", "libclang.dll"):
        if os.path.isfile(path := os.path.join(bundle_directory(), name)):
            return path
    raise ParseFailure("libclang was not found: install libclang-ng or set LAUNCHLINT_LIBCLANG")


class _Api:
    """`api.getCursorType` is `clang_getCursorType`, bound on first use."""

    def __getattr__(self, name: str) -> Any:
        path = library_path()
        # Only a parse is long enough to be worth releasing the interpreter lock.
        loader = ctypes.CDLL if name.startswith("parse") else ctypes.PyDLL
        try:
            function = getattr(_load(loader, path), "clang_" + name)
        except OSError as error:
            raise ParseFailure(f"cannot load libclang: {error}") from None
        except AttributeError:
            raise ParseFailure(f"{path} lacks clang_{name}: libclang 22 is needed") from None
        function.restype = _RESULT_OF.get(name, c_int)
        setattr(self, name, function)
        return function


@cache
def _load(loader: type[ctypes.CDLL], path: str) -> ctypes.CDLL:
    return loader(path)


api: Any = _Api()


def raw_text(string: String) -> bytes:
    data: bytes = api.getCString(string) or b""
    api.disposeString(string)
    return data


def text(string: String) -> str:
    return raw_text(string).decode("utf-8", "replace")


def is_before(first: Location, second: Location) -> bool:
    """In the order of the preprocessed text."""
    return bool(first.raw and second.raw and api.isBeforeInTranslationUnit(first, second))
