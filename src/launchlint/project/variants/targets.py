"""The macros that a toolkit or a device defines, and the values that a text can tell apart."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from launchlint.facts.profile import PROFILES
from launchlint.frontend.clang import hip
from launchlint.frontend.clang.request import ParseRequest
from launchlint.platforms import USUAL_AMD_TARGET
from launchlint.project.flags import macro_name
from launchlint.project.variants.pieces import Needs

TOOLKIT, ARCHITECTURE, OPENCL_VERSION = "CUDART_VERSION", "__CUDA_ARCH__", "__OPENCL_VERSION__"
HIP_VERSION = "HIP_VERSION"
_FEATURE = (
    r"cl_(?:khr|ext|intel|amd|nv|arm|qcom|img|altera|APPLE)_\w+|__opencl_c_\w+|__IMAGE_SUPPORT__"
)
# Those of the stand-in headers and the parser's flags come first.
_TOOLKITS = (12040, *range(13020, 12990, -10), *range(12090, 11990, -10), *range(11080, 10990, -10))
_CUBLAS_MINORS = dict(zip(range(11000, 11090, 10), (2, 3, 4, 5, 6, 7, 9, 10, 11), strict=True))
_HIP_VERSIONS = tuple(
    100_000 * v for v in (604, 701, 700, 603, 602, 601, 600, *range(507, 499, -1))
)
_OPENCL_VERSIONS = (300, 120, 200, 210, 220, 110)
_ARCHITECTURES = sorted({profile.cuda_arch for profile in PROFILES.values()}, reverse=True)
_AMD_TARGETS = (USUAL_AMD_TARGET, "gfx1100", *(n for n, p in PROFILES.items() if p.is_amd))
_WARP_NAMES = frozenset(
    {
        "warpSize",
        "hipDeviceAttributeWarpSize",
        "__lane_id",
        "coalesced_threads",
        *hip.WAVEFRONT_MACROS,
    }
)
# Code that counts on the lanes of a warp to run in step says `volatile`.
_WARP_CALL = re.compile("__shfl|__ballot|__syncwarp|volatile$|Warp(?:Reduce|Scan)$")
_SPELLINGS: dict[str, dict[str, Callable[[int], int]]] = {
    TOOLKIT: {
        TOOLKIT: int,
        "CUDA_VERSION": int,
        "__CUDACC_VER_MAJOR__": lambda version: version // 1000,
        "__CUDACC_VER_MINOR__": lambda version: version % 1000 // 10,
        "CUBLAS_VER_MAJOR": lambda version: version // 1000,
        "CUBLAS_VER_MINOR": lambda version: _CUBLAS_MINORS.get(version, version % 1000 // 10),
    },
    HIP_VERSION: {
        HIP_VERSION: int,
        "HIP_VERSION_MAJOR": lambda version: version // 10_000_000,
        "HIP_VERSION_MINOR": lambda version: version // 100_000 % 100,
    },
    ARCHITECTURE: {ARCHITECTURE: int},
    OPENCL_VERSION: {OPENCL_VERSION: int},
}
_MACROS = "|".join(name for names in _SPELLINGS.values() for name in names)
_ANY_MACRO = re.compile(f"{_MACROS}|{_FEATURE}")
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_COMPARED = rf"\s*\)?\s*({'|'.join(_RELATIONS)})\s*(\w+)\b(?!\s*[-+*/%])"
_COMPARED_FROM_LEFT = rf"(if\s|[(&|])\s*(\w+)\s*({'|'.join(_RELATIONS)})\s*"
_CONSTANT = r"#\s*define\s+{}\s+\(?(\w+)\)?[ \t]*$"


class Choice(NamedTuple):
    macro: str  # or one of HIP's targets, with its warp size as the value
    value: int  # of a feature: whether the device has it
    declared: bool = False  # the build lists it, so it is no guess

    def __str__(self) -> str:
        if self.macro in PROFILES:
            return f"the target is {self.macro}, whose `warpSize` is {self.value}"
        if self.macro in _SPELLINGS:
            return f"`{self.macro}` is {self.value}"
        return f"`{self.macro}` is {'defined' if self.value else 'not defined'}"


def may_vary(text: str) -> bool:
    return _ANY_MACRO.search(text) is not None


def choices(
    needs: Needs, requests: Sequence[ParseRequest], architectures: Sequence[int], on_amd: bool
) -> Iterator[list[Choice]]:
    """For each macro that is not pinned and that matters, one choice for each side of it."""
    kernels = [request for request in requests if request.language == "opencl"]
    pins = [_pinned(request) for request in requests]
    candidates: dict[str, Sequence[int]] = (
        {HIP_VERSION: _HIP_VERSIONS} if on_amd else {TOOLKIT: _TOOLKITS}
    )
    if not on_amd and any(request.language == "cuda" for request in requests):
        usual = next(request.cuda_arch for request in requests if request.language == "cuda")
        candidates[ARCHITECTURE] = [usual, *(architectures or _ARCHITECTURES)]
    if kernels:
        recent = all(any(re.match("-cl-std=CL[23]", f) for f in k.flags) for k in kernels)
        candidates[OPENCL_VERSION] = [v for v in _OPENCL_VERSIONS if v >= 200 or not recent]
    for macro, values in candidates.items():
        if all(pinned.isdisjoint(_SPELLINGS[macro]) for pinned in pins):
            declared = macro == ARCHITECTURE and bool(architectures)
            if len(different := _told_apart(_SPELLINGS[macro], values, needs)) > 1:
                yield [Choice(macro, value, declared) for value in different]
    for name in sorted(needs.tested):
        if re.fullmatch(_FEATURE, name) and any(name not in _pinned(each) for each in kernels):
            yield [Choice(name, 1), Choice(name, 0)]


def hip_targets(needs: Needs, listed: Sequence[str]) -> Iterator[list[Choice]]:
    """One of each group of targets that the code, or the limits of a build's list, tell apart."""
    by_warp = not needs.names.isdisjoint(_WARP_NAMES) or any(map(_WARP_CALL.match, needs.names))
    groups: dict[object, Choice] = {}
    for target in listed or _AMD_TARGETS:
        profile, macros = PROFILES[target], needs.names.intersection(hip.target_macros(target))
        key = by_warp and profile.warp, macros, bool(listed) and profile.shared
        groups.setdefault(key, Choice(target, profile.warp, bool(listed)))
    if len(groups) > 1:
        yield list(groups.values())


def _pinned(request: ParseRequest) -> set[str]:
    undefined = (flag[2:] for flag in request.flags if flag.startswith("-U"))
    return {*map(macro_name, request.defines), *undefined, *dict(request.features)}


def _told_apart(
    spellings: Mapping[str, Callable[[int], int]], values: Iterable[int], needs: Needs
) -> list[int]:
    """The first of each group of values for which every comparison comes out the same."""
    tests: list[tuple[Callable[[int], int], Callable[[int, int], object], int]] = []
    for name in needs.names & spellings.keys():
        for text, any_use in ((needs.conditions, True), (needs.code, name == ARCHITECTURE)):
            text = re.sub(rf"(?:defined\s*\(?|ifn?def)\s*{name}", "", text)
            text = re.sub(rf"{_COMPARED_FROM_LEFT}({name})\b", _turned, text)
            for relation, other in re.findall(rf"\b{name}\b(?:{_COMPARED})?", text):
                bound = _number(other, needs.code)
                if bound is not None:
                    tests.append((spellings[name], _RELATIONS[relation], bound))
                elif relation or any_use:  # code mostly just prints a version
                    tests.append((spellings[name], operator.add, 0))  # any two may differ
    groups: dict[object, int] = {}
    for value in values:
        groups.setdefault(tuple(test(part(value), bound) for part, test, bound in tests), value)
    return list(groups.values())


def _turned(comparison: re.Match[str]) -> str:
    before, bound, relation, name = comparison.groups()
    return f"{before}{name} {relation.translate(str.maketrans('<>', '><'))} {bound}"


def _number(word: str, code: str, depth: int = 4) -> int | None:
    if digits := re.fullmatch(r"([1-9][0-9]{0,8}|0)[uUlL]*", word):
        return int(digits[1])
    if opencl := re.fullmatch(r"CL_VERSION_([0-9])_([0-9])", word):
        return int(f"{opencl[1]}{opencl[2]}0")
    meanings = set(re.findall(_CONSTANT.format(word), code, re.MULTILINE)) if word else set()
    return _number(meanings.pop(), code, depth - 1) if len(meanings) == 1 and depth else None


def chosen(request: ParseRequest, settings: Iterable[Choice]) -> ParseRequest:
    for macro, value, _ in settings:
        if macro in PROFILES:
            request = request._replace(hip_target=macro)
        elif macro == ARCHITECTURE:
            request = request._replace(cuda_arch=value) if request.language == "cuda" else request
        elif (macro in (TOOLKIT, HIP_VERSION)) == (
            request.language == "opencl"
        ) or macro in _pinned(request):
            continue
        elif macro not in _SPELLINGS:
            request = request._replace(features=(*request.features, (macro, bool(value))))
        elif value not in (_TOOLKITS[0], _HIP_VERSIONS[0], _OPENCL_VERSIONS[0]):
            defines = (f"{name}={part(value)}" for name, part in _SPELLINGS[macro].items())
            request = request._replace(defines=(*request.defines, *defines))
    return request


def with_pins(request: ParseRequest, defines: Iterable[str]) -> ParseRequest:
    """The user's macros that describe a toolkit or a device, in all their spellings."""
    for define in defines:
        name, _, value = define.partition("=")
        if re.fullmatch(_FEATURE, name):
            own = tuple(each for each in request.defines if each != define)
            request = chosen(request._replace(defines=own), [Choice(name, value != "0")])
        elif name == OPENCL_VERSION and name not in _pinned(request):
            request = request._replace(defines=(*request.defines, define))
        elif name in (TOOLKIT, "CUDA_VERSION", HIP_VERSION) and (version := _number(value, "")):
            others = (
                f"{n}={part(version)}"
                for n, part in _SPELLINGS[name if name == HIP_VERSION else TOOLKIT].items()
                if n not in _pinned(request)
            )
            request = request._replace(defines=(*request.defines, *others))
    return request
