"""Cuts a CUDA kernel, with all that it needs, out of the user's source as one text for NVRTC."""

from __future__ import annotations

import json
import subprocess
import sys

from launchlint.verify.excerpt.request import Excerpt, ExcerptError, Request

_SECONDS = 60
_MEMORY_BYTES = 4 << 30


def cut_kernel(request: Request) -> Excerpt:
    """libclang can crash or hang, so it runs in a child process."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    try:
        run = subprocess.run(
            command, input=json.dumps(request).encode(), capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ExcerptError(f"parsing took more than {_SECONDS} s") from None
    if run.returncode != 0:
        lines = run.stderr.decode(errors="replace").strip().splitlines()
        raise ExcerptError(lines[-1] if lines else "the parser crashed")
    return Excerpt(*json.loads(run.stdout))


def _serve() -> None:
    from launchlint.frontend.clang.request import ParseFailure
    from launchlint.verify.excerpt.kernel import cut

    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, hard))
    unit, kernel, path, line, include_paths, defines, key = json.load(sys.stdin)
    try:
        excerpt = cut(Request(unit, kernel, path, line, tuple(include_paths), tuple(defines), key))
    except (ExcerptError, ParseFailure) as error:
        sys.exit(str(error))
    json.dump(excerpt, sys.stdout)
