"""Set a project's stages and its search. Each is stored as a category that a rule fills in."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.categories import create_category, save_category
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.errors import Refused
from annotations.models import Category, Project, Sheet, Split, User
from annotations.queries.diagnose.pipelines import stages_of
from annotations.queries.diagnose.stage_results import stage_column_problem
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import numeric_inputs
from annotations.results.diagnose import Stage

MAX_STAGES = 20
SEARCH_PARTS = {
    "Search": "The right output scores higher than the one returned, so the search missed it.",
    "Scoring function": "The wrong output scores at least as high as the right one.",
}


def set_pipeline(project: Project, owner: User, stages: Sequence[Stage]) -> None:
    """An empty list removes the pipeline. A removed stage keeps its tags, and is archived."""
    if len(stages) == 1 or len(stages) > MAX_STAGES:
        raise Refused(f"A pipeline has 2 to {MAX_STAGES} stages.")
    stages = [replace(stage, name=clean_name(stage.name, "stage")) for stage in stages]
    stages = _in_dependency_order(_with_renamed_needs(project, stages))
    _check_columns(project, [name for s in stages for name in (s.output, s.if_perfect) if name])
    columns = [stage.if_perfect or "" for stage in stages[:-1]]
    for name in filter(None, columns):
        newest = _newest_dev_with(project, name)
        if newest and (problem := stage_column_problem(name, newest)):
            raise Refused(problem)
    if any(not 0 <= (stage.human_error or 0) <= 1 for stage in stages):
        raise Refused("A stage's human error lies from 0 to 1, such as 0.02 for 2%.")
    parts = [(stage.id, stage.name, f"The stage “{stage.name}” is at fault.") for stage in stages]
    with writing(project.id):
        ids = _set_group(project, owner, Category.Group.STAGE, parts, {"columns": columns})
        project.pipeline = [asdict(replace(s, id=pk)) for s, pk in zip(stages, ids, strict=True)]
        project.save(update_fields=["pipeline"])
        names = ", ".join(stage.name for stage in stages) or "none"
        log_event(project.id, owner, f"set the pipeline's stages: {names}")


def set_search_scores(
    project: Project,
    owner: User,
    reference: str | None = None,
    returned: str | None = None,
    higher_is_better: bool = True,
) -> None:
    """Name the columns that score the right and the returned output, or neither to unset them."""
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
    rule = {"columns": columns, "higher_is_better": higher_is_better}
    with writing(project.id):
        _set_group(project, owner, Category.Group.SEARCH, parts, rule)
        names = ", ".join(columns) or "none"
        log_event(project.id, owner, f"set the search's score columns: {names}")


def _newest_dev_with(project: Project, column: str) -> Split | None:
    return next((dev for dev in devs_of(project.id).reverse() if column in dev.inputs), None)


def _with_renamed_needs(project: Project, stages: list[Stage]) -> list[Stage]:
    """`needs` may use a renamed stage's old name, unless another stage has taken that name."""
    by_id = {stage.id: stage.name for stage in stages}
    names = {old.name.casefold(): by_id[old.id] for old in stages_of(project) if old.id in by_id}
    names |= {stage.name.casefold(): stage.name for stage in stages}

    def new_name(name: str) -> str:
        return names.get(clean_name(name, "stage").casefold(), name)

    return [replace(stage, needs=[new_name(name) for name in stage.needs]) for stage in stages]


def _in_dependency_order(stages: list[Stage]) -> list[Stage]:
    """Sort the stages topologically, keeping the listed order where there is a choice."""
    named = {stage.name.casefold(): stage for stage in stages}
    if len(named) < len(stages):
        raise Refused("Two stages have the same name.")
    needs = {key: [clean_name(n, "stage").casefold() for n in named[key].needs] for key in named}
    for key, needed in needs.items():
        if unknown := [name for name in needed if name not in named]:
            raise Refused(f"“{named[key].name}” needs “{unknown[0]}”, which is not a stage.")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as cycle:
        path = " → ".join(named[key].name for key in cycle.args[1])
        raise Refused(f"The stages depend on each other in a circle: {path}.") from None
    order: list[str] = []
    while waiting := [key for key in named if key not in order]:
        order.append(next(key for key in waiting if set(needs[key]) <= set(order)))
    return [replace(named[key], needs=[named[need].name for need in needs[key]]) for key in order]


def _check_columns(project: Project, columns: list[str]) -> None:
    inputs = Split.objects.filter(run__project=project).values_list("inputs", flat=True)
    known = list(dict.fromkeys(name for names in inputs for name in names))
    if unknown := [name for name in columns if inputs and name not in known]:
        raise Refused(
            f"No run has a column “{unknown[0]}”. They have: {', '.join(known[:40]) or 'none'}."
        )


def _set_group(
    project: Project,
    owner: User,
    group: str,
    parts: Sequence[tuple[int | None, str, str]],
    rule: dict[str, Any],
) -> list[int]:
    """Make the group's categories match `parts`: (id if known, name, definition) for each.

    Existing categories are matched by id or else by name, and the rest are archived.
    """
    unmatched = list(project.categories.filter(group=group))
    given_ids, ids = {pk for pk, *_ in parts}, []
    for place, (pk, name, definition) in enumerate(parts):
        same_name = [old for old in unmatched if old.name.casefold() == name.casefold()]
        matches = [old for old in unmatched if old.id == pk]
        matches += [old for old in same_name if old.id not in given_ids]
        fields = {"definition": definition, "group": group, "rule": rule | {"place": place}}
        if matches:
            unmatched.remove(category := matches[0])
            vars(category).update(fields, name=name, archived=False)
            save_category(category, owner)
        else:
            category = create_category(project, owner, name, **fields)
        ids.append(category.id)
    for category in unmatched:
        category.archived = True
        save_category(category, owner)
    log_sheet_change(Sheet.objects.filter(project=project), owner, {"rules": True})
    return ids
