"""The base class and the arguments that the commands share."""

import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.db import OperationalError

from annotations import access
from annotations.actions.accounts.users import default_account
from annotations.errors import EyeballError, Refused
from annotations.management.upgrading import upgrade
from annotations.models import Role, Run, Sheet
from annotations.store import files, identity
from strategyapp.cli import COMMANDS


class EyeballCommand(BaseCommand):
    """Sets up the database on first use, and turns an expected failure into one line."""

    upgrades_first = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color",
        "--force-color",
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = f"{COMMANDS[subcommand]}."
        return super().create_parser(prog_name, subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            if self.upgrades_first:
                upgrade()
            super().execute(*args, **options)
        except BrokenPipeError:
            sys.exit(1)
        except EyeballError as error:
            sys.exit(f"Error: {error}")
        except files.s3_errors() as error:
            sys.exit(f"Error: The command stopped, as {identity.location()} failed: {error}")
        except OSError as error:
            message = f"{error.strerror}: {error.filename}" if error.filename else error
            sys.exit(f"Error: {message}")
        except OperationalError as error:
            sys.exit(f"Error: The database cannot be used: {error}")


def add_project_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--project", metavar="NAME", help="By default, that of the newest run")


def add_sheet_arguments(parser: ArgumentParser) -> None:
    add_project_argument(parser)
    parser.add_argument("--run", metavar="NAME", help="By default, the newest")


def chosen_run(project: str | None, name: str | None) -> Run:
    # Imported here because it loads Arrow, which most commands do not need.
    from annotations.queries.projects.runs import latest_run

    user = default_account()
    projects = access.projects_of(user)
    if project:
        projects = projects.filter(name=project)
        if not projects.exists():
            names = ", ".join(access.projects_of(user).values_list("name", flat=True)) or "none"
            raise Refused(f"There is no project “{project}”. Yours are: {names}.")
    run = latest_run(projects, name)
    if run is None:
        named = f" named “{name}”" if name else ""
        raise Refused(f"There is no run{named}. Import one with “eyeball import FILE”.")
    return access.get_run(user, run.id, Role.VIEWER)


def chosen_sheet(options: dict[str, Any]) -> Sheet:
    from annotations.queries.projects.runs import main_sheet

    run = chosen_run(options["project"], options["run"])
    sheet = main_sheet(run)
    if sheet is None:
        raise Refused(f"The run “{run.name}” has no dev split, and so no sheet.")
    return access.get_sheet(default_account(), sheet.id, Role.VIEWER)
