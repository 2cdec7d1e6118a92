"""Shows many notes as few. Each stays an occurrence, for a comment or a baseline to accept."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from launchlint.facts.findings import Finding, Related

MAX_OTHER_PLACES = 8
NEAR_INT_LIMIT = 2**29  # a size beyond this needs next to no arithmetic to leave an `int`

Group = list[Finding]


def by_scope(groups: Iterable[Group]) -> list[Group]:
    """Notes that share a scope are one finding, led by the one that needs the smallest inputs."""
    ordered = sorted(groups, key=lambda group: (_largest_input(group[0]), group[0].span))
    merged: list[Group] = []
    homes: dict[object, Group] = {}
    for group in ordered:
        first = group[0]
        if not first.scope or first.severity != "note":
            merged.append(group)
            continue
        keys: list[object] = [(first.rule, first.scope), *_wider_scopes(first)]
        if first.reach == "beyond" and not first.requires:  # each buffer needs a check of its own
            keys = [(key, first.buffer) for key in keys]
        home = next((homes[key] for key in keys if key in homes), None)
        if home is None:
            merged.append(home := [])
        home += group
        for key in keys:
            homes.setdefault(key, home)
    return merged


def _wider_scopes(note: Finding) -> list[object]:
    """A launch needs no second note, and a file only one about sizes that hardly fit their type."""
    scopes: list[object] = [(note.rule, site) for site in note.sites]
    if _largest_input(note) > NEAR_INT_LIMIT:
        scopes.append((note.rule, note.span.path))
    return scopes


def _largest_input(found: Finding) -> int:
    return max((value for _, value in found.witness.inputs), default=0) if found.witness else 0


def with_other_places(joined: Finding, group: Sequence[Finding]) -> Finding:
    """Names the lines of the findings that it stands for."""
    if not (joined.cause or (joined.scope and joined.severity == "note")):
        return joined
    spans = (joined.span, *(place.span for place in joined.related))
    shown = {(span.path, span.line) for span in spans}
    places = []
    for span in (found.span for found in group):
        if (span.path, span.line) not in shown:
            shown.add((span.path, span.line))
            places.append(Related(span, "also here"))
    return joined._replace(related=(*joined.related, *places[:MAX_OTHER_PLACES]))
