"""The import options and summary, for `import` and `serve`."""

import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from annotations.actions.accounts.users import default_account
from annotations.importing.options import DESCRIPTIONS, parse_options
from annotations.models import Project, Run
from annotations.queries.projects.runs import describe_run
from annotations.results.projects import SplitSummary
from annotations.wording.numbers import count, percent, points_range


def add_import_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("import options")
    group.add_argument("--project", metavar="NAME", help="By default, one with the same examples")
    group.add_argument("--run", metavar="NAME", help="A known name adds a split to that run")
    group.add_argument("--media", type=Path, help="A folder or zip; by default the file's folder")
    for name, description in DESCRIPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", help=description)


def import_file(options: dict[str, Any]) -> tuple[Run, str]:
    """The first run, and what to tell the user of them all."""
    from annotations.actions.imports.import_file import import_path

    parsed = parse_options(options)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Importing", total=1)
        imported = import_path(
            default_account(),
            options["file"],
            parsed,
            project_name=options["project"],
            run_name=options["run"],
            media=options["media"],
            progress=lambda done: bar.update(task, completed=done),
        )
    verb = "Already imported as" if imported.repeated else "Imported"
    kind = "new" if imported.new_project else "existing"
    told = [
        f"{verb} run “{run.name}” in the {kind} project “{run.project.name}”.\n{_summary(run)}"
        for run in imported.runs
    ]
    told += [_sealed_elsewhere(*each) for each in imported.sealed_elsewhere]
    return imported.runs[0], "\n\n".join(told)


def _sealed_elsewhere(project: Project, shown: int) -> str:
    examples = "example that is" if shown == 1 else "examples that are"
    return (
        f"The new project shows {count(shown)} {examples} sealed in the project “{project.name}”. "
        "If you did not mean to start a separate project, delete it and import the file with "
        f"--project {shlex.quote(project.name)}."
    )


def _summary(run: Run) -> str:
    described = describe_run(run)
    lines = [f"  {name:<10} {_figures(split)}" for name, split in described.splits.items()]
    return "\n".join([*lines, *described.notes])


def _figures(split: SplitSummary) -> str:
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
