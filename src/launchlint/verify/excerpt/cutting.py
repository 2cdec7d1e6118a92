"""Cuts a CUDA kernel, with all that it needs, out of the user's source as one text for NVRTC."""

from __future__ import annotations

from launchlint.frontend.clang.request import ParseFailure, parser_run
from launchlint.processes.child import ChildFailed, start_child
from launchlint.processes.serving import Limits
from launchlint.verify.excerpt.request import Excerpt, ExcerptError, Request

_SECONDS = 60


def cut_kernel(request: Request) -> Excerpt:
    """libclang can crash or hang, so it runs in a child process."""
    child = start_child(_cut, Limits(parser_run))
    try:
        answer: Excerpt | str = child.ask(request, _SECONDS)
    except TimeoutError:
        answer = f"parsing took more than {_SECONDS} s"
    except MemoryError:
        answer = "parsing ran out of memory"
    except ChildFailed as failure:
        answer = f"the parser failed: {failure}"
    finally:
        child.end()
    if isinstance(answer, str):
        raise ExcerptError(answer)
    return answer


def _cut(request: Request, _announce: object) -> Excerpt | str:
    from launchlint.verify.excerpt.kernel import cut

    try:
        return cut(request)
    except (ExcerptError, ParseFailure) as error:
        return str(error)
