from argparse import ArgumentParser
from typing import Any

from annotations.actions.accounts import users
from annotations.management.base import EyeballCommand
from annotations.queries.accounts.users import account_named


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The account's username")
        parser.add_argument("--create", action="store_true", help="Make the account if need be")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["create"]:
            users.ensure_account(options["name"])
        else:
            users.default_account()
        self.stdout.write(users.create_token(account_named(options["name"])))
