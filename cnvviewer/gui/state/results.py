"""The results of several samples at once, for exports and saving. Run these off the UI thread."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.result import Result
from cnvviewer.core.saved.case import SavedCalls
from cnvviewer.gui.state.document import Document, Sample


def results_of(
    document: Document, samples: Sequence[Sample], shown: Result | None, job: Job
) -> Iterator[Result]:
    """`shown` is the settled result on the screen, which need not be computed again."""
    from cnvviewer.core.pipeline import Analysis, analyses_of  # numba is slow to import

    analyses = analyses_of((sample.profile for sample in samples), document.groups)

    def result_of(sample: Sample, analysis: Analysis) -> Result:
        if shown is not None and shown.profile.as_read is sample.profile:
            return shown
        case = sample.case
        return analysis.run(case.settings, case.edits, job, document.context, case.notes)

    @lru_cache(maxsize=4)
    def parent_result(parent: Sample) -> Result:
        return result_of(parent, next(analyses_of([parent.profile], document.groups)))

    for number, (sample, analysis) in enumerate(zip(samples, analyses, strict=True)):
        job.report(number / len(samples))
        parents = {role: parent_result(one) for role, one in document.parents_of(sample).items()}
        yield replace(result_of(sample, analysis), parents=parents, sign_out=sample.case.sign_out)
    job.check()


class CallRecorder:
    """Remembers each sample's calls, so that saving again segments only what has changed."""

    def __init__(self) -> None:
        self._known: dict[Profile, tuple[object, SavedCalls]] = {}

    def record(
        self, document: Document, shown: Result | None, confidence: bool, job: Job
    ) -> dict[Profile, SavedCalls]:
        """The calls of every sample but those that cannot be segmented."""
        from cnvviewer.core.saved.calls import record  # polars is slow to import

        def inputs(sample: Sample) -> object:
            group = document.groups.get(sample.profile)
            family = sample, *document.parents_of(sample).values()
            cases = [replace(one.case, calls=None) for one in family]
            return cases, document.context, group, confidence

        known = {
            sample.profile: entry
            for sample in document.samples
            if (entry := self._known.get(sample.profile)) and entry[0] == inputs(sample)
        }
        waiting = [sample for sample in document.samples if sample.profile not in known]
        while waiting:
            try:
                for result in results_of(document, tuple(waiting), shown, job):
                    known[result.profile.as_read] = inputs(waiting[0]), record(result, confidence)
                    del waiting[0]
            except Cancelled:
                raise
            except Exception:  # Not even a fault in the model may keep the work from being saved.
                del waiting[0]
        self._known = known
        return {profile: calls for profile, (_, calls) in known.items()}
