"""The Python API: the pipeline, with results that also draw, report and look up genes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from cnvviewer.core import pipeline
from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.signout import SignOut
from cnvviewer.core.results.result import Result

if TYPE_CHECKING:
    import polars as pl

_NO_EDITS = Edits()


@dataclass(frozen=True, repr=False)
class Picture:
    """A notebook shows it. `png` is its bytes."""

    png: bytes

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": 900}

    def __repr__(self) -> str:
        return f"Picture of {len(self.png):,} bytes"


@dataclass(frozen=True, eq=False, repr=False)
class SampleResult(pipeline.AnalysisResult):
    def plot(self, path: str | Path | None = None, **options: Any) -> Picture | None:
        """As `cnvviewer.plot` of this result alone."""
        return plot([self], path, **options)

    def report(self, path: str | Path, **sign_out: str) -> None:
        """As PDF or HTML. The keywords are specimen, indication, conclusion, reviewer and date."""
        from cnvviewer.gui.figures.report import save_report

        save_report(replace(self, sign_out=SignOut(**sign_out)), path)  # type: ignore[arg-type]

    def genes(self, names: str | Iterable[str], *more: str) -> "pl.DataFrame":
        """A row for each gene, with its own probes and mean, its copies and its state."""
        from cnvviewer.core.results.gene_states import gene_states

        return gene_states(self, [*([names] if isinstance(names, str) else names), *more])

    def fit_purity(self) -> "SampleResult":
        """The result at the best fit of purity and ploidy. `landscape.fits` has the others."""
        settings = replace(self.requested, purity="auto")
        fitted = Analysis.of(self).run(settings, self.own_edits, None, self.context, self.notes)
        return _extended(replace(fitted, parents=self.parents))

    def with_parents(self, mother: Result | None = None, father: Result | None = None) -> Self:
        """This result with the inheritance of its calls."""
        parents = {"mother": mother, "father": father}
        return replace(self, parents={role: one for role, one in parents.items() if one})


class Analysis(pipeline.Analysis):
    def draft(self, *arguments: Any, **keywords: Any) -> SampleResult:
        return _extended(super().draft(*arguments, **keywords))


def segment(profile: Profile, edits: Edits = _NO_EDITS, **flags: Any) -> SampleResult:
    """Segment a profile. Settings that are left out are chosen.

    The keywords are the fields of Settings, and the files `track`, `mask`, `bands`, `genes`,
    `panel` and `gene_list`.
    """
    return segment_jointly([profile], edits, **flags)[0]


def segment_jointly(
    profiles: Sequence[Profile], edits: Edits = _NO_EDITS, **flags: Any
) -> list[SampleResult]:
    """Segment samples with shared breaks. Each result has its own sample's means and calls."""
    return list(map(_extended, pipeline.segment_jointly(profiles, edits, **flags)))


def plot(
    results: Sequence[Result],
    path: str | Path | None = None,
    *,
    locus: str | None = None,
    y_range: tuple[float, float] | None = None,
) -> Picture | None:
    """The samples one under the other: as a PNG, SVG or PDF file, or else for a notebook."""
    from cnvviewer.gui.figures.export import figure_bytes, region_named, save_figure

    region = region_named(locus, results[0]) if locus else None
    if path is None:
        return Picture(figure_bytes(".png", results, region, y_range))
    save_figure(results, path, region, y_range)
    return None


def _extended(result: Result) -> SampleResult:
    return SampleResult(**{field.name: getattr(result, field.name) for field in fields(Result)})
