"""Cases that are segmented jointly. They share their edits and all but a few settings."""

from collections.abc import Sequence
from dataclasses import replace

from cnvviewer.core.genome.builds import build_of
from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import numbered
from cnvviewer.core.saved.case import Case
from cnvviewer.core.segmentation.evidence.sites import check_combinable, check_one_build

Groups = dict[Profile, tuple[Profile, ...]]


def groups_of(profiles: Sequence[Profile], cases: Sequence[Case]) -> Groups:
    """For each sample that has partners, its whole group."""
    members: dict[int, list[Profile]] = {}
    for profile, case in zip(profiles, cases, strict=True):
        if case.group:
            members.setdefault(case.group, []).append(profile)
    return {one: tuple(group) for group in members.values() if len(group) > 1 for one in group}


def joined(profiles: Sequence[Profile], cases: Sequence[Case], number: int = 1) -> list[Case]:
    """The cases as one group, with the first one's settings and everyone's edits.

    μ and σ become automatic, unless all the cases had the same ones set by hand.
    """
    wanted = [case.settings for case in cases]
    check_combinable(profiles)
    check_one_build(profiles, map(build_of, profiles, (own.facts for own in wanted)))
    settings = replace(
        wanted[0],
        mu=wanted[0].mu if len({own.mu for own in wanted}) == 1 else None,
        sigma=wanted[0].sigma if len({own.sigma for own in wanted}) == 1 else None,
        build=next(filter(None, (own.build for own in wanted)), None),
    )
    spelled = [vars(_spelled(case.edits, profiles[0])) for case in cases]
    edits = {kind: tuple(sorted({e for own in spelled for e in own[kind]})) for kind in spelled[0]}
    lead = replace(cases[0], settings=settings, edits=Edits(**edits), group=number)
    return [following(lead, *pair) for pair in zip(cases, profiles, strict=True)]


def following(lead: Case, case: Case, profile: Profile) -> Case:
    """A partner's case, brought into line with `lead`. Purity, ploidy and notes stay its own."""
    own = case.settings
    settings = replace(lead.settings, purity=own.purity, ploidy=own.ploidy, response=own.response)
    edits = _spelled(lead.edits, profile)
    return replace(case, settings=settings, edits=edits, group=lead.group)


def named_apart(profiles: Sequence[Profile]) -> list[Profile]:
    """Replicates often bear one name; the later ones are numbered, as in a batch."""
    taken, seen, renamed = {profile.name for profile in profiles}, set(), []
    for profile in profiles:
        if profile.name in seen:
            name = numbered(profile.name, taken)
            taken.add(name)
            profile = replace(profile, name=name)
        seen.add(profile.name)
        renamed.append(profile)
    return renamed


def _spelled(edits: Edits, profile: Profile) -> Edits:
    def own(name: str) -> str:
        return profile.spelling_of(name) or name

    def regions(given: tuple[Region, ...]) -> tuple[Region, ...]:
        return tuple(replace(region, chromosome=own(region.chromosome)) for region in given)

    breaks = tuple((own(name), position) for name, position in edits.breaks)
    return Edits(breaks, regions(edits.joined), regions(edits.regular), regions(edits.masked))
