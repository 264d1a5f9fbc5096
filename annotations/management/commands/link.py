from argparse import ArgumentParser
from typing import Any

from annotations.actions.accounts.users import default_account
from annotations.management.base import EyeballCommand
from annotations.management.serving import last_address, sign_in_url
from annotations.queries.accounts.users import account_named


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", help="A username; by default, the first account")

    def handle(self, *args: Any, **options: Any) -> None:
        first = default_account()
        user = account_named(options["name"]) if options["name"] else first
        self.stdout.write(sign_in_url(last_address(), user))
