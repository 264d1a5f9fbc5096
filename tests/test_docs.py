import re
from pathlib import Path

from django.core.management import get_commands

from annotations.api.urls import urlpatterns
from annotations.importing.options import DESCRIPTIONS
from strategyapp.cli import COMMANDS

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_command_is_in_the_help_and_the_manual():
    ours = {name for name, app in get_commands().items() if app == "annotations"}
    assert ours == set(COMMANDS) == set(re.findall(r"^\| `eyeball (\w+)", page("running.md"), re.M))


def test_every_setting_is_in_the_manual():
    source = "".join(
        file.read_text(encoding="utf-8") for file in (ROOT / "strategyapp").glob("*.py")
    )
    assert set(re.findall(r"EYEBALL_\w+", source)) == set(
        re.findall(r"EYEBALL_\w+", page("running.md"))
    )


def test_every_import_option_is_in_the_manual():
    assert [
        name for name in DESCRIPTIONS if f"`{name.replace('_', '-')}`" not in page("importing.md")
    ] == []


def test_every_rest_address_is_in_the_manual():
    routes = (
        str(url.pattern).replace("<int:pk>", "{id}").replace("<int:other>", "{other}")
        for url in urlpatterns
    )
    assert [route for route in routes if re.sub("<.*>", "", route) not in page("rest.md")] == []


def test_links_between_pages_lead_somewhere():
    for file in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[#)]", file.read_text(encoding="utf-8")):
            assert (file.parent / target).exists(), (file.name, target)


def test_the_files_that_the_architecture_names_exist():
    named = set(re.findall(r"`([\w/-]+/[\w-]+\.(?:py|js))`", page("architecture.md")))
    folders = (ROOT / "annotations", ROOT / "static" / "js" / "sheet")
    assert len(named) > 30
    assert [name for name in named if not any((top / name).exists() for top in folders)] == []
