"""A project's stages and its search. Each part is a category with a rule behind it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.categories import create_category, save_category
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.errors import Refused
from annotations.models import Category, Project, Sheet, Split, User
from annotations.queries.diagnose.stage_results import stage_column_problem
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import numeric_inputs

MAX_STAGES = 20
SEARCH_PARTS = {
    "Search": "The right output scores higher than the one returned, so the search missed it.",
    "Scoring function": "The wrong output scores at least as high as the right one.",
}


@dataclass(frozen=True)
class Stage:
    """`if_perfect` names the column of the final result once this stage and all before it are
    perfect. `id` is its category's, which lets it be renamed."""

    name: str
    needs: Sequence[str] = field(default_factory=list)
    output: str | None = None
    if_perfect: str | None = None
    human_error: float | None = None
    id: int | None = None


def set_pipeline(project: Project, owner: User, stages: Sequence[Stage]) -> None:
    """No stages at all removes it. A stage that goes keeps its tags, as an archived category."""
    if len(stages) == 1 or len(stages) > MAX_STAGES:
        raise Refused(f"A pipeline has 2 to {MAX_STAGES} stages.")
    cleaned = [replace(each, name=clean_name(each.name, "stage")) for each in stages]
    ordered = _in_dependency_order(_following_renames(project, cleaned))
    _check_columns(
        project, [name for each in ordered for name in (each.output, each.if_perfect) if name]
    )
    for name in filter(None, (each.if_perfect for each in ordered[:-1])):
        newest = _newest_dev_with(project, name)
        if newest and (why := stage_column_problem(name, newest)):
            raise Refused(why)
    if any(not 0 <= (each.human_error or 0) <= 1 for each in ordered):
        raise Refused("A stage's human error lies from 0 to 1, such as 0.02 for 2%.")
    rule = {"columns": [each.if_perfect or "" for each in ordered[:-1]]}
    with writing(project.id):
        parts = [(each.id, each.name, f"The stage “{each.name}” is at fault.") for each in ordered]
        ids = _set_group(project, owner, Category.Group.STAGE, parts, rule)
        project.pipeline = [
            asdict(replace(each, id=of)) for each, of in zip(ordered, ids, strict=True)
        ]
        project.save(update_fields=["pipeline"])
        log_event(
            project.id,
            owner,
            f"set the pipeline's stages: {', '.join(each.name for each in ordered) or 'none'}",
        )


def set_search_scores(
    project: Project,
    owner: User,
    reference: str | None = None,
    returned: str | None = None,
    higher_is_better: bool = True,
) -> None:
    """The columns that score the right output and the one returned. Neither removes the test."""
    columns = [name for name in (reference, returned) if name]
    if columns and len(set(columns)) != 2:
        raise Refused(
            "Name two different columns: the reference's score, and the returned output's."
        )
    _check_columns(project, columns)
    for name in columns:
        newest = _newest_dev_with(project, name)
        if newest and name not in numeric_inputs(newest):
            raise Refused(f"The column “{name}” does not hold numbers.")
    parts = [(None, name, definition) for name, definition in SEARCH_PARTS.items() if columns]
    with writing(project.id):
        _set_group(
            project,
            owner,
            Category.Group.SEARCH,
            parts,
            {"columns": columns, "higher_is_better": higher_is_better},
        )
        log_event(
            project.id, owner, f"set the search's score columns: {', '.join(columns) or 'none'}"
        )


def _newest_dev_with(project: Project, column: str) -> Split | None:
    return next((dev for dev in devs_of(project.id).reverse() if column in dev.inputs), None)


def _following_renames(project: Project, stages: list[Stage]) -> list[Stage]:
    """A stage can be needed under its old name, unless another stage has taken that name."""
    by_id = {each.id: each.name for each in stages}
    names = {
        old["name"].casefold(): by_id[old["id"]] for old in project.pipeline if old["id"] in by_id
    }
    names |= {each.name.casefold(): each.name for each in stages}

    def new_name(name: str) -> str:
        return names.get(clean_name(name, "stage").casefold(), name)

    return [replace(each, needs=[new_name(name) for name in each.needs]) for each in stages]


def _in_dependency_order(stages: list[Stage]) -> list[Stage]:
    """As listed, wherever the dependencies leave a choice."""
    named = {each.name.casefold(): each for each in stages}
    if len(named) < len(stages):
        raise Refused("Two stages have the same name.")
    needs = {
        key: [clean_name(name, "stage").casefold() for name in each.needs]
        for key, each in named.items()
    }
    for key, wanted in needs.items():
        if strange := [name for name in wanted if name not in named]:
            raise Refused(f"“{named[key].name}” needs “{strange[0]}”, which is not a stage.")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as cycle:
        path = " → ".join(named[key].name for key in cycle.args[1])
        raise Refused(f"The stages depend on each other in a circle: {path}.") from None
    order: list[str] = []
    while len(order) < len(named):
        order.append(
            next(key for key in named if key not in order and set(needs[key]) <= set(order))
        )
    return [replace(named[key], needs=[named[each].name for each in needs[key]]) for key in order]


def _check_columns(project: Project, columns: list[str]) -> None:
    inputs = Split.objects.filter(run__project=project).values_list("inputs", flat=True)
    known = list(dict.fromkeys(name for names in inputs for name in names))
    if strange := [name for name in columns if inputs and name not in known]:
        raise Refused(
            f"No run has a column “{strange[0]}”. They have: {', '.join(known[:40]) or 'none'}."
        )


def _set_group(
    project: Project,
    owner: User,
    group: str,
    parts: Sequence[tuple[int | None, str, str]],
    rule: dict[str, Any],
) -> list[int]:
    """Make the group's categories these: each with its id if it is known, name and definition."""
    left = list(project.categories.filter(group=group))
    ids = []
    for place, (known, name, definition) in enumerate(parts):
        claimed = {each for each, *_ in parts}
        same = [each for each in left if each.id == known] or [
            each
            for each in left
            if each.name.casefold() == name.casefold() and each.id not in claimed
        ]
        fields = {
            "definition": definition,
            "group": group,
            "rule": rule | {"place": place},
            "archived": False,
        }
        category = same[0] if same else create_category(project, owner, name, **fields)
        if same:
            left.remove(category)
            vars(category).update(fields, name=name)
            save_category(category, owner)
        ids.append(category.id)
    for category in left:
        category.archived = True
        save_category(category, owner)
    log_sheet_change(list(Sheet.objects.filter(project=project)), owner, {"rules": True})
    return ids
