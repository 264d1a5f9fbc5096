"""A pytest plugin that splits the tests into a fast and a slow tier. See docs/testing.md."""

from pathlib import Path

import pytest

# Tests with one of these fixtures start processes, or need more than the repository.
SLOW_FIXTURES = {"eyeball", "chromium", "new_postgres_database", "real_data"}


def pytest_addoption(parser):
    parser.addoption(
        "--tier",
        choices=["fast", "slow", "all"],
        help="Default: fast, or all if tests are chosen by path, -k, -m or --last-failed",
    )
    parser.addoption("--list-to", type=Path, help="Write the id of each test that ran to this file")


def chosen_tier(config):
    options = config.option
    has_paths = config.args_source == pytest.Config.ArgsSource.ARGS
    is_selection = has_paths or options.keyword or options.markexpr or getattr(options, "lf", False)
    return options.tier or ("all" if is_selection else "fast")


def tier_of(test):
    """The closest `fast` or `slow` marker decides. Without one, the test's fixtures do."""
    for marker in test.iter_markers():
        if marker.name in ("fast", "slow"):
            return marker.name
    return "slow" if SLOW_FIXTURES.intersection(test.fixturenames) else "fast"


def pytest_collection_modifyitems(config, items):
    tier = chosen_tier(config)
    if tier != "all":
        config.hook.pytest_deselected(items=[test for test in items if tier_of(test) != tier])
        items[:] = [test for test in items if tier_of(test) == tier]


def pytest_terminal_summary(terminalreporter, config):
    if chosen_tier(config) == "fast":
        terminalreporter.write_line("This was the fast tier. Add --tier=all to run every test.")
    if config.option.list_to:
        outcomes = ("passed", "failed", "error", "skipped", "xfailed", "xpassed")
        reports = [report for name in outcomes for report in terminalreporter.getreports(name)]
        ids = {f"{report.nodeid}\n" for report in reports}
        config.option.list_to.write_text("".join(sorted(ids)), encoding="utf-8")
