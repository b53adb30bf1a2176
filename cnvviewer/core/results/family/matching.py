"""Give each child's result those of its parents."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.family import Parents, Pedigree
from cnvviewer.core.model.words import listing
from cnvviewer.core.results.result import Result

AnyResult = TypeVar("AnyResult", bound=Result)


def with_parents(
    results: Iterable[AnyResult], pedigree: Pedigree, tell: Callable[[list[str]], object] = len
) -> Iterator[AnyResult]:
    """In their order. A result is held only until its family is complete.

    `tell` hears of the people who have no sample.
    """
    if not pedigree:
        yield from results
        return
    children = Counter(name for parents in pedigree.values() for name in parents.named.values())
    held: dict[str, Result] = {}
    waiting: deque[AnyResult] = deque()
    seen: set[str] = set()

    def parents_of(result: Result) -> dict[str, str]:
        return pedigree.get(result.profile.name, Parents()).named

    def completed(result: AnyResult) -> AnyResult:
        parents = {role: held[name] for role, name in parents_of(result).items() if name in held}
        for name in parents_of(result).values():
            children[name] -= 1
            if not children[name]:
                held.pop(name, None)
        return replace(result, parents=parents) if parents else result

    for result in results:
        name = result.profile.name
        if name in seen and (name in pedigree or name in children):
            raise InputError(f"two samples are named {name}, so the family cannot tell them apart")
        seen.add(name)
        if children[name]:
            held[name] = result
        waiting.append(result)
        while waiting and seen.issuperset(parents_of(waiting[0]).values()):
            yield completed(waiting.popleft())
    yield from map(completed, waiting)
    if seen.isdisjoint(pedigree):
        tell([f"no sample has the name of a child in the family: {listing(pedigree)}"])
    named = (name for child in pedigree if child in seen for name in pedigree[child].named.values())
    if absent := [name for name in dict.fromkeys(named) if name not in seen]:
        tell([f"these parents have no sample: {listing(absent)}"])
