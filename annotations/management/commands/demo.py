from argparse import ArgumentParser
from typing import Any

from annotations.actions.accounts.users import default_account
from annotations.management.base import EyeballCommand
from annotations.management.serving import add_server_arguments, serve


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add_server_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.demo.project import load_demo

        serve(options, lambda: load_demo(default_account()))
