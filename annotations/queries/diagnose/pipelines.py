"""A project's pipeline: its stages, and the columns that score its search."""

from typing import Any

from annotations.models import Category, Project
from annotations.results.diagnose import Stage


def stages_of(project: Project) -> list[Stage]:
    return [Stage(**stage) for stage in project.pipeline]


def search_columns(project: Project) -> dict[str, Any] | None:
    """Return the arguments that `set_search_scores` was last given, if it has any columns."""
    search = project.categories.filter(group=Category.Group.SEARCH, archived=False).first()
    if not (search and search.rule):
        return None
    columns = dict(zip(("reference", "returned"), search.rule["columns"], strict=True))
    return columns | {"higher_is_better": search.rule["higher_is_better"]}


def model_output_columns(project_id: int) -> list[str]:
    """Return the input columns that the pipeline declares to be the model's own output."""
    project = Project.objects.get(id=project_id)
    names = [name for stage in stages_of(project) for name in (stage.output, stage.if_perfect)]
    if search := search_columns(project):
        names += [search["reference"], search["returned"]]
    return sorted(set(filter(None, names)))
