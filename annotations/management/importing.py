"""The import options and progress bar that `import` and `serve` share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from annotations.actions.accounts.users import default_account
from annotations.importing.options import DESCRIPTIONS, parse_options
from annotations.models import Run
from annotations.queries.projects.runs import describe_run
from annotations.wording.imports.summary import run_imported, sealed_elsewhere_warning


def add_import_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("import options")
    group.add_argument("--project", metavar="NAME", help="By default, one with the same examples")
    group.add_argument("--run", metavar="NAME", help="A known name adds a split to that run")
    group.add_argument("--media", type=Path, help="A folder or zip; by default the file's folder")
    for name, description in DESCRIPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", help=description)


def import_file(options: dict[str, Any]) -> tuple[Run, str]:
    """Import the file, and return its first run and a summary of all its runs."""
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
    paragraphs = [
        run_imported(describe_run(run), run.project.name, imported.new_project, imported.repeated)
        for run in imported.runs
    ]
    for project, count in imported.sealed_elsewhere.items():
        paragraphs.append(sealed_elsewhere_warning(project.name, count))
    return imported.runs[0], "\n\n".join(paragraphs)
