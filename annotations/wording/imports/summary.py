"""What the command line prints after an import."""

import shlex

from annotations.results.projects import RunSummary, SplitSummary
from annotations.wording.numbers import count, percent, points_range


def run_imported(run: RunSummary, project: str, new_project: bool, repeated: bool) -> str:
    verb = "Already imported as" if repeated else "Imported"
    kind = "new" if new_project else "existing"
    heading = f"{verb} run “{run.name}” in the {kind} project “{project}”."
    splits = [f"  {name:<10} {_split_line(split)}" for name, split in run.splits.items()]
    return "\n".join([heading, *splits, *run.notes])


def sealed_elsewhere_warning(project: str, shown: int) -> str:
    examples = "example that is" if shown == 1 else "examples that are"
    return (
        f"The new project shows {count(shown)} {examples} sealed in the project “{project}”. "
        "If you did not mean to start a separate project, delete it and import the file with "
        f"--project {shlex.quote(project)}."
    )


def _split_line(split: SplitSummary) -> str:
    examples, rate = count(split.examples), split.error_rate
    errors = f"{count(split.errors)} error{'' if split.errors == 1 else 's'}"
    if split.errors is None:
        return f"{examples} examples; figures hidden until an owner reveals them"
    if split.examples == 0:
        return "empty"
    if rate is None:
        return f"{errors}; the error rate is unknown without --dev-size or --error-rate"
    if split.examples is None:
        return f"{errors}; error rate {percent(rate)}, as stated"
    return f"{errors} in {examples} examples: {percent(rate)} ({points_range(rate)})"
