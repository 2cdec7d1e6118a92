"""What decides the result of an analysis."""

from typing import Literal, NamedTuple

from launchlint.facts.profile import Profile
from launchlint.source.boundary import Boundary


class CallModel(NamedTuple):
    """What one of the project's own opaque functions does.

    `roles` maps each role of the kind to a C expression over the prototype's parameters:

    allocate   bytes, and `into` (a pointer to the pointer) unless the address is returned
    free       pointer
    copy       to, from, bytes
    launch     kernel, grid, block, optionally shared, and `arguments`: the name of a `void **`
               parameter, or "..." for the variadic ones
    """

    prototype: str
    kind: Literal["allocate", "free", "copy", "launch"]
    roles: tuple[tuple[str, str], ...]
    space: Literal["device", "managed", "pinned", "host"] = "device"


class Options(NamedTuple):
    include_paths: tuple[str, ...] = ()  # absolute
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    profile: Profile = Profile()
    models: tuple[CallModel, ...] = ()
    plugins: tuple[str, ...] = ()  # absolute folders, from the command line only
    scenarios: bool = False  # attach a Scenario to each finding that a device can show
    notes: bool = True  # search among extreme inputs, which gives nothing but notes


class RunOptions(NamedTuple):
    """How a run is carried out, and on which files."""

    exclude: tuple[str, ...] = ()  # gitignore patterns, relative to `exclude_root`
    exclude_root: str = ""
    compile_commands: str | None = None  # a file or its folder; None: look for one
    jobs: int = 0  # 0: every core
    cache_dir: str | None = None  # None: the user's cache folder
    use_cache: bool = True
    overlay: tuple[tuple[str, str], ...] = ()  # paths, each with the text to read in its place
    boundary: Boundary = Boundary()  # what the user named, which may be read besides the project
    database_from_tree: bool = False  # a config that the user did not name chose the database
