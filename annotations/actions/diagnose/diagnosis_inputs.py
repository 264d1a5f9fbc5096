"""Save the inputs of a diagnosis: human levels, a target, typed-in errors and learning curves."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotations.actions.locks import writing
from annotations.actions.projects.names import clean_name
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.importing.curves import MAX_POINTS, read_curve
from annotations.importing.options import SPLITS
from annotations.models import Project, Run
from annotations.queries.diagnose.pipelines import stages_of
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import class_names_of
from annotations.store import files
from annotations.task_kinds.spellings import class_namer

MAX_CURVE_BYTES = 2**20
MAX_LEVELS = 20
MAX_CLASSES = 10_000
Fields = Mapping[str, Any]


def set_expectations(project: Project, **given: Any) -> None:
    """Set any of `human_levels`, the `target` error, and the `class_mix` in real use."""
    if len(levels := given.get("human_levels", [])) > MAX_LEVELS:
        raise Refused(f"A project can have {MAX_LEVELS} human levels.")
    if levels:
        given["human_levels"] = [
            _checked_error(level)
            | {"name": clean_name(level["name"], "human level"), "on": level.get("on", "dev")}
            for level in levels
        ]
    _checked_rate(given.get("target") or 0, "The target")
    shares = given.get("class_mix", {})
    total = sum(_checked_rate(share, "A class's share") for share in shares.values())
    # Shares that were rounded may add up to a little more.
    if total > 1.02 or len(shares) > MAX_CLASSES:
        raise Refused(f"The classes' shares add up to {100 * total:.4g}%, and cannot pass 100%.")
    if shares:
        dev = devs_of(project.id).last()
        classes = class_names_of(dev) if dev else []
        if classes and set(classes).isdisjoint(map(class_namer(classes, None), shares)):
            raise Refused(f"None of those is a class. The classes are: {', '.join(classes[:20])}.")
        given["class_mix"] = {storable(name): share for name, share in shares.items()}
    _save(project, project.id, **given)


def set_typed_errors(run: Run, typed: Mapping[str, Fields | None]) -> None:
    """Set errors by the name of a split or a stage. None removes one, and the others stay."""
    stages = {stage.name: stage.error_key for stage in stages_of(run.project)}
    with writing(run.project_id):
        run.refresh_from_db(fields=["typed_errors"])
        errors, imported = run.typed_errors, set(run.splits.values_list("name", flat=True))
        for name, stated in typed.items():
            if name not in (*SPLITS, *stages):
                raise Refused(f"“{name}” is not one of {', '.join([*SPLITS, *stages])}.")
            if stated and name in imported:
                raise Refused(f"The error on {name} comes from its imported predictions.")
            errors[name if name in SPLITS else stages[name]] = stated and _checked_error(stated)
        _save(run, run.project_id, typed_errors={key: errors[key] for key in errors if errors[key]})


def import_curve(run: Run, upload: "UploadedFile[bytes]") -> None:
    from annotations.formats.layouts.registry import read_table

    if (upload.size or 0) > MAX_CURVE_BYTES:
        raise Refused("That file is too large for a learning curve, which has a row for each size.")
    with files.scratch() as scratch:
        (scratch / "curve").write_bytes(upload.read())
        set_curve(run, read_curve(read_table(scratch / "curve", scratch), run.name))


def set_curve(run: Run, points: Sequence[Fields]) -> None:
    if len(points) > MAX_POINTS:
        raise Refused(f"A learning curve can have {MAX_POINTS:,} points.")
    for point in points:
        if point["size"] < 1 or point.get("dev_error") is None:
            raise Refused("Each point of a learning curve needs a size above 0 and a dev error.")
        size = f"{point['size']:,}"
        _checked_rate(point["dev_error"], f"The dev error at size {size}")
        _checked_rate(point.get("train_error") or 0, f"The train error at size {size}")
    fields = ("size", "dev_error", "train_error")
    curve = [{name: point.get(name) for name in fields} for point in points]
    _save(run, run.project_id, curve=curve)


def _checked_error(stated: Fields) -> dict[str, Any]:
    if (examples := stated.get("examples")) is not None and not 0 < examples < 10**12:
        raise Refused("A number of examples is a whole number from 1 to a trillion.")
    return {"error": _checked_rate(stated["error"], "An error rate"), "examples": examples}


def _checked_rate(value: float, what: str) -> float:
    if not 0 <= value <= 1:
        raise Refused(f"{what} is {value:g}. Write a rate from 0 to 1, such as 0.05 for 5%.")
    return value


def _save(instance: Project | Run, project_id: int, **fields: Any) -> None:
    vars(instance).update(fields)
    with writing(project_id):
        instance.save(update_fields=list(fields))
