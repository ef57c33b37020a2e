"""The proofs that run code, lesson by lesson, spread over the computer's cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from functools import partial
from multiprocessing.synchronize import Semaphore
from threading import Event, Thread

from escola_tui.authoring import behaviour, giveaways, help_file
from escola_tui.authoring.run_cache import RunCache
from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import EscolaError, Problem
from escola_tui.base.translator import Locale, Translator

Proof = Callable[[], Iterable[Problem]]
# Told how many proofs are done, of how many.
OnProgress = Callable[[int, int], None]

# More workers than cores would only bring each run nearer to its time limit.
_MAX_WORKERS = 8
# Half of the work is the Judge's parsing, which threads cannot share. For a few lessons, processes cost more to start.
_FEWEST_LESSONS_FOR_PROCESSES = 5
_worker_stop = Event()


def prove_lessons(
    lessons: dict[str, list[Subject]], seeds: int, say: Translator, on_progress: OnProgress
) -> Iterator[tuple[str, list[Problem]]]:
    """Give each lesson's id with its problems, as soon as they are known. A lesson has a subject for each locale."""
    workers = min(os.cpu_count() or 1, _MAX_WORKERS)
    if workers > 1 and len(lessons) >= _FEWEST_LESSONS_FOR_PROCESSES:
        return _in_processes(lessons, seeds, say, on_progress, workers)
    return _in_threads(lessons, seeds, say, on_progress, workers)


def _in_threads(
    lessons: dict[str, list[Subject]], seeds: int, say: Translator, on_progress: OnProgress, workers: int
) -> Iterator[tuple[str, list[Problem]]]:
    runs, pool = RunCache(), ThreadPoolExecutor(workers)
    try:
        futures = {
            name: [pool.submit(_problems_of, proof) for proof in _proofs(subjects, seeds, runs, say)]
            for name, subjects in lessons.items()
        }
        every = [future for of_lesson in futures.values() for future in of_lesson]
        on_progress(0, len(every))
        for done, _ in enumerate(as_completed(every), 1):
            on_progress(done, len(every))
        for name, of_lesson in futures.items():
            yield name, [problem for future in of_lesson for problem in future.result()]
    finally:
        runs.stop.set()
        pool.shutdown(cancel_futures=True)


def _in_processes(
    lessons: dict[str, list[Subject]], seeds: int, say: Translator, on_progress: OnProgress, workers: int
) -> Iterator[tuple[str, list[Problem]]]:
    context = multiprocessing.get_context("spawn")
    stop = context.Semaphore(0)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (stop,))
    try:
        futures = {pool.submit(_prove_in_worker, each, seeds, say.locale): name for name, each in lessons.items()}
        on_progress(0, len(futures))
        for done, future in enumerate(as_completed(futures), 1):
            on_progress(done, len(futures))
            found = future.result()
            if isinstance(found, tuple):
                raise EscolaError(found[0], **found[1])
            yield futures[future], found
    finally:
        for _ in range(workers):
            stop.release()
        pool.shutdown(cancel_futures=True)


def _start_worker(stop: Semaphore) -> None:
    """Leave Ctrl+C to the parent, which stops the workers so that each can end its sandboxes."""

    def relay() -> None:
        stop.acquire()
        _worker_stop.set()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=relay, daemon=True).start()


def _prove_in_worker(
    subjects: list[Subject], seeds: int, locale: Locale
) -> list[Problem] | tuple[str, dict[str, object]]:
    """A lesson's problems, or the key and values of an error, which would not survive being pickled itself."""
    runs = RunCache(_worker_stop)
    problems: list[Problem] = []
    try:
        for proof in _proofs(subjects, seeds, runs, Translator(locale)):
            if not runs.stop.is_set():
                problems += proof()
    except EscolaError as error:
        return error.key, dict(error.values)
    return problems


def _problems_of(proof: Proof) -> list[Problem]:
    return list(proof())


def _proofs(subjects: list[Subject], seeds: int, runs: RunCache, say: Translator) -> Iterator[Proof]:
    for subject in subjects:
        for exercise in subject.lesson.file.exercises:
            yield partial(behaviour.exercise_holds, subject, exercise, seeds, runs, say)
        for page in subject.pages:
            for example in page.examples:
                yield partial(behaviour.example_runs, page, example, runs, say)
        for question in subject.lesson.file.questions:
            yield partial(behaviour.question_holds, subject, question, seeds, runs, say)
        for passage in (*giveaways.passages(subject), *help_file.help_passages(subject)):
            yield partial(giveaways.keeps_solutions, subject, passage, runs, say)
