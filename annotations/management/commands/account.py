from argparse import ArgumentParser
from typing import Any

from annotations.actions.accounts import users
from annotations.actions.projects import projects
from annotations.management.base import EyeballCommand
from annotations.management.serving import last_address
from annotations.queries.accounts.users import account_named, reset_path


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The account's username")
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("--reset", action="store_true", help="Print a link to set its password")
        action.add_argument(
            "--deactivate", action="store_true", help="Lock it out, and keep its work"
        )
        action.add_argument("--activate", action="store_true", help="Let it in again")
        action.add_argument("--hand-over-to", metavar="NAME", help="Give that account its projects")

    def handle(self, *args: Any, **options: Any) -> None:
        user = account_named(options["name"], active_only=options["reset"])
        if options["reset"]:
            self.stdout.write(last_address() + reset_path(user))
        elif options["hand_over_to"]:
            new_owner = account_named(options["hand_over_to"])
            names = ", ".join(projects.hand_over_all(user, new_owner)) or "nothing new"
            self.stdout.write(f"{new_owner.username} now owns: {names}.")
        else:
            users.set_active(user, options["activate"])
            state = "active" if options["activate"] else "deactivated"
            self.stdout.write(f"{user.username} is {state}.")
