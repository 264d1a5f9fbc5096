from typing import Any

from annotations.models import Category, Project


def describe_pipeline(project: Project) -> dict[str, Any]:
    search = project.categories.filter(group=Category.Group.SEARCH, archived=False).first()
    rule = search.rule if search else None
    return {
        "stages": project.pipeline,
        "search": rule
        and dict(zip(("reference", "returned"), rule["columns"], strict=True))
        | {"higher_is_better": rule["higher_is_better"]},
    }


def model_output_columns(project_id: int) -> list[str]:
    """Inputs that are known to hold what the model said."""
    found = describe_pipeline(Project.objects.get(id=project_id))
    names = [stage[part] for stage in found["stages"] for part in ("output", "if_perfect")]
    scores = (
        [found["search"][part] for part in ("reference", "returned")] if found["search"] else []
    )
    return sorted({*filter(None, names), *scores})
