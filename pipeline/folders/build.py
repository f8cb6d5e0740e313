"""Many files driven at once, and then published."""

from __future__ import annotations

import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline import failures
from pipeline.folders.green_names import readable_path
from pipeline.folders.ledger import UNLABELLED, Record, digest_of, hash_terms, label_name
from pipeline.folders.publish import Publisher, Trace
from pipeline.folders.quarantine_notes import printable
from pipeline.folders.slow_reads import Read, SlowReads
from pipeline.folders.sources import Source, snapshot
from pipeline.folders.spool import Slot, Spool
from pipeline.folders.withdraw import follow_vault
from pipeline.folders.workspace import Workspace
from pipeline.outcome import Hold, Outcome, quarantined
from pipeline.steps.driver import drive
from pipeline.steps.learning import Known, Lesson
from pipeline.system.files import stamp_at
from pipeline.system.programs import Programs
from pipeline.workers.protocol import Task, result_of
from pipeline.workers.scheduling import run_tasks

if TYPE_CHECKING:
    from concurrent.futures import Future

_COST_OF_A_FILE = 2000
"""In bytes of content, for the time estimate."""


@dataclass(slots=True)
class _Job:
    source: Source
    digest: str = ""
    seconds: float = 0
    lesson: Slot | None = None
    analysis: Slot | None = None
    known: Slot | None = None
    trace: Slot | None = None
    outcome: Slot | None = None

    @property
    def cost(self) -> int:
        return self.source.size + _COST_OF_A_FILE


def build(
    space: Workspace, sources: Sequence[Source], options: str, programs: Programs, slow: SlowReads | None
) -> set[int | None]:
    """Returns the files that got a result. With `slow`, one that is slow or still changing is left for later."""
    with closing(Spool(space.scratch)) as spool:
        publisher = Publisher(space, programs)
        drive(_Files(space, spool, sources, options, publisher, slow), space.vault)
        return publisher.published


class _Files:
    """The `Documents` of a batch: their steps run in the workers, and they wait in the spool."""

    def __init__(
        self,
        space: Workspace,
        spool: Spool,
        sources: Sequence[Source],
        options: str,
        publisher: Publisher,
        slow: SlowReads | None,
    ) -> None:
        self._by_name = [_Job(source) for source in sorted(sources, key=lambda each: (each.name, each.root.key))]
        self._largest_first = sorted(self._by_name, key=lambda job: -job.source.size)
        self._publisher = publisher
        self._space, self._spool, self._options, self._slow = space, spool, options, slow
        settings = space.settings(options)
        # Corrections stay out of the fingerprint: each one withdraws just the files that it touches.
        self._fingerprint, self._audited = settings.fingerprint, settings.auditor is not None
        self._settings = pickle.dumps(settings.changed(**space.vault.corrections()))

    def analyse(self) -> None:
        jobs = self._largest_first
        self._space.listener.stage("Reading", sum(job.cost for job in jobs))
        adopt = self._leave_running if self._slow else None
        for job, reply in run_tasks(self._space.executor, self._analysis_tasks(jobs), len(jobs), adopt):
            self._take_analysis(job, reply)

    def lessons(self, stage: str) -> Iterator[tuple[_Job, Lesson, str]]:
        self._space.listener.stage(stage, len(self._by_name))
        for job in self._by_name:
            if job.lesson:
                yield job, pickle.loads(self._spool.get(job.lesson)), printable(job.source.name)
            self._space.listener.advance(1)

    def keep(self, job: _Job, lesson: Lesson, known: Known) -> None:
        job.known, job.trace = self._spooled(known), self._spooled(_trace(lesson, known))

    def produce(self) -> None:
        follow_vault(self._space)
        for job, outcome in self._outcomes([job for job in self._largest_first if job.lesson or job.outcome]):
            self._hand_over(job, outcome)
        self._publisher.flush()

    def _take_analysis(self, job: _Job, reply: bytes | Hold) -> None:
        if isinstance(result := result_of(reply), Hold):
            result = quarantined(result)
        if isinstance(result, Outcome):
            job.outcome = self._spooled(result)
        else:
            job.lesson, job.analysis = map(self._spool.put, result)
        self._space.listener.advance(job.cost)

    def _leave_running(self, running: Sequence[tuple[_Job, Future[bytes | Hold]]]) -> bool:
        reads = [Read(job.source, self._settings, future) for job, future in running]
        return self._slow is not None and self._slow.adopt(reads)

    def _analysis_tasks(self, jobs: Sequence[_Job]) -> Iterator[tuple[_Job, Task]]:
        for job in jobs:
            if self._slow and self._slow.is_reading(job.source):
                continue
            data = snapshot(job.source)
            if isinstance(data, Hold):
                self._take_analysis(job, data)
                continue
            job.digest, job.seconds = digest_of(data), self._space.limits.seconds_for(data, audited=self._audited)
            if self._slow and (reply := self._slow.claim(job.source, self._settings)):
                self._take_analysis(job, reply)
            else:
                yield job, self._task("analyse", job, data, readable_path(job.source.name))

    def _outcomes(self, jobs: Sequence[_Job]) -> Iterator[tuple[_Job, Outcome]]:
        """In the order given, whichever worker ends first, since that order settles clashing names."""
        listener = self._space.listener
        listener.stage("Masking", sum(job.cost for job in jobs))
        results = run_tasks(self._space.executor, self._production_tasks(jobs), len(jobs))
        for job in jobs:
            while not job.outcome:
                finished, reply = next(results)
                finished.outcome = (
                    self._spooled(quarantined(reply)) if isinstance(reply, Hold) else self._spool.put(reply)
                )
            yield job, result_of(self._spool.get(job.outcome))
            listener.advance(job.cost)

    def _production_tasks(self, jobs: Sequence[_Job]) -> Iterator[tuple[_Job, Task]]:
        releases = {
            (record.root, record.name, record.released) for record in self._space.ledger.select("released != ''")
        }
        for job in jobs:
            if job.analysis and job.known:
                released = (job.source.root.key, job.source.name, f"{job.digest} {self._fingerprint}") in releases
                yield job, self._task("produce", job, *map(self._spool.get, (job.analysis, job.known)), released)

    def _hand_over(self, job: _Job, outcome: Outcome) -> None:
        source = job.source
        if source.stamp and stamp_at(source.path) != source.stamp:
            if self._slow:
                return
            outcome = quarantined(failures.CHANGING)
        record = self._space.ledger.find(source.root.key, source.name) or Record(None, source.root.key, source.name)
        record.stamp, record.digest = source.stamp, job.digest
        record.options, record.fingerprint = self._options, self._fingerprint
        self._publisher.add(record, outcome, pickle.loads(self._spool.get(job.trace)) if job.trace else Trace())

    def _task(self, step: str, job: _Job, *arguments: object) -> Task:
        return Task.of(step, self._settings, *arguments, seconds=job.seconds)

    def _spooled(self, value: object) -> Slot:
        return self._spool.put(pickle.dumps(value))


def _trace(lesson: Lesson, known: Known) -> Trace:
    labels = [label_name(type, n) for type, numbers in known.numbers.items() for n in numbers.values()]
    if lesson.removed:
        labels.append(UNLABELLED)
    shown = hash_terms(lesson.candidates.keys() - known.spread.keys())
    return Trace(" ".join(sorted(lesson.hidden)), " ".join(labels), shown)
