"""The positions of several samples' probes, on one axis."""

from collections.abc import Iterable, Sequence

import numpy as np

from cnvviewer.core.genome.builds import canonical_build
from cnvviewer.core.model.chromosomes import POSITION_BITS, bare_name, chromosome_key
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile

MOST_SAMPLES = 40
_SAME_LAYOUT = 0.7  # The share of their sites that two samples of one platform have in common.


class Sites:
    """`profile` has a probe at every position that any sample has, and no values.

    of_probes[s] is the site of each probe of sample s; measured[s] marks the sites that it has.
    """

    def __init__(self, profiles: Sequence[Profile]) -> None:
        names = sorted({bare_name(n) for p in profiles for n in p.chromosomes}, key=chromosome_key)
        number = {name: index for index, name in enumerate(names)}
        keys = []
        for profile in profiles:
            origins = np.array([number[bare_name(n)] for n in profile.chromosomes]) << POSITION_BITS
            keys.append(np.repeat(origins, np.diff(profile.offsets)) + profile.start)
        others = [key for key in keys[1:] if not np.array_equal(key, keys[0])]
        union = np.sort(np.concatenate([keys[0], *others]), kind="stable")
        union = union[np.diff(union, prepend=-1) > 0]
        self.of_probes = [np.searchsorted(union, key) for key in keys]
        self.measured = np.zeros((len(profiles), len(union)), np.bool_)
        for row, sites in zip(self.measured, self.of_probes, strict=True):
            row[sites] = True
        offsets = np.searchsorted(union, np.arange(len(names) + 1) << POSITION_BITS)
        start = union & ((1 << POSITION_BITS) - 1)
        self.profile = Profile("", tuple(names), offsets, start, start + 1, np.zeros(len(start)))

    def layouts(self) -> list[list[int]]:
        """The samples, in groups whose probes lie at mostly the same sites."""
        groups: list[list[int]] = []
        for index, row in enumerate(self.measured):
            for group in groups:
                first = self.measured[group[0]]
                if (row & first).sum() >= _SAME_LAYOUT * (row | first).sum():
                    group.append(index)
                    break
            else:
                groups.append([index])
        return groups


def check_one_build(profiles: Sequence[Profile], builds: Iterable[str | None]) -> None:
    pairs = zip(profiles, builds, strict=True)
    names = {canonical_build(build): profile.name for profile, build in pairs if build}
    if len(names) > 1:
        listed = " but ".join(f"{name} is on {build}" for build, name in names.items())
        raise InputError(f"the samples cannot be combined: {listed}")


def check_combinable(profiles: Sequence[Profile]) -> None:
    if len(profiles) > MOST_SAMPLES:
        raise InputError(
            f"{len(profiles):,} samples cannot share their breaks: the limit is {MOST_SAMPLES}. "
            "Joint segmentation is for samples of one patient; compare patients as a cohort."
        )
    check_one_build(profiles, (profile.build for profile in profiles))
    names = [{bare_name(name) for name in profile.chromosomes} for profile in profiles]
    for index, (profile, own) in enumerate(zip(profiles, names, strict=True)):
        others = set().union(*names[:index], *names[index + 1 :])
        if others and not own & others:
            raise InputError(
                f"{profile.name} cannot be combined with the other samples: it has no chromosome "
                f"in common with them (it has {', '.join(profile.chromosomes[:3])})"
            )
