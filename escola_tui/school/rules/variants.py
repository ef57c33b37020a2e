"""A fresh variant of an exercise that the student meets again."""

from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.stored import facts as f

_DRAWS = 8


def start_again(builder: StepBuilder, exercise: str) -> None:
    """Set an exercise afresh, for a review or a detour."""
    earlier_seed = builder.state.work_on(exercise).seed
    builder.record(f.ExerciseReset(exercise=exercise))
    vary(builder, exercise, earlier_seed)


def vary(builder: StepBuilder, exercise: str, earlier_seed: int) -> None:
    """Choose parameters, if the exercise has any, that differ from the authored ones and from the last."""
    if not builder.course.exercises[exercise].has_variants:
        return

    def wording(seed: int) -> tuple[str, str]:
        task = builder.course.task(exercise, builder.context.locale, seed)
        return task.prompt, task.starter

    seen = {wording(0), wording(earlier_seed)}
    seeds = [builder.new_seed(f"{exercise} {earlier_seed} {draw}") for draw in range(_DRAWS)]
    seed = next((seed for seed in seeds if wording(seed) not in seen), None)
    if seed is None:  # There are few variants, and the authored one is at least not the last.
        seed = next((seed for seed in seeds if wording(seed) != wording(earlier_seed)), seeds[0])
    builder.record(f.VariantChosen(exercise=exercise, seed=seed))
