"""Wiring: settings, URLs, WSGI, the Celery app and the console script."""

import os

# This overrides the environment, which may name the settings of another Django project.
SETTINGS_MODULE = "strategyapp.settings"


def use_our_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS_MODULE
    # Arrow's allocator reads these as it loads. By default it does not return freed memory.
    for option, value in (("PURGE_DELAY", "10"), ("ALLOW_THP", "0"), ("ARENA_EAGER_COMMIT", "0")):
        os.environ.setdefault(f"MIMALLOC_{option}", value)
