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
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--reset", action="store_true", help="Print a link to set its password")
        what.add_argument(
            "--deactivate", action="store_true", help="Lock it out, and keep its work"
        )
        what.add_argument("--activate", action="store_true", help="Let it in again")
        what.add_argument("--hand-over-to", metavar="NAME", help="Give that account its projects")

    def handle(self, *args: Any, **options: Any) -> None:
        user = account_named(options["name"], active_only=options["reset"])
        if options["reset"]:
            self.stdout.write(last_address() + reset_path(user))
        elif options["hand_over_to"]:
            heir = account_named(options["hand_over_to"])
            handed = projects.hand_over_all(user, heir)
            self.stdout.write(f"{heir.username} now owns: {', '.join(handed) or 'nothing new'}.")
        else:
            users.set_active(user, options["activate"])
            self.stdout.write(
                f"{user.username} is {'active' if options['activate'] else 'deactivated'}."
            )
