"""Create a split's sheets, and extend their random samples."""

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_sheet
from annotations.actions.sheets.carrying import carry_marks_into
from annotations.actions.sheets.revisions import SIGNED_OFF, check_not_signed_off, log_sheet_change
from annotations.errors import Refused
from annotations.models import Job, Run, Sheet, Split, User

FIRST_SAMPLE = 100


def open_sheet(run: Run, kind: str, split_name: str = "dev") -> Sheet:
    """Asking again gives the same sheet."""
    if split_name in ("blackbox", "test"):
        raise Refused(f"There is no sheet on {split_name}: its examples are only ever measured.")
    with writing(run.project_id):
        split = run.splits.filter(name="dev" if split_name == "eyeball" else split_name).first()
        if split is None:
            raise Refused(f"The run “{run.name}” has no {split_name} split. Import one into it.")
        if kind == Sheet.Kind.CORRECT and split.errors_only:
            raise Refused("The file held errors only, so there are no correct examples to show.")
        sheet = split.sheets.filter(kind=kind).first() or create_sheet(split, kind)
        carry_marks_into(sheet)
        return sheet


def extend_sample(sheet: Sheet, author: User, size: int) -> Sheet:
    """Extend the sample along the sheet's random order.

    It never shrinks: dropping rows after seeing them would bias it.
    """
    with writing(sheet.project_id):
        check_not_signed_off(sheet)
        if sheet.hand_picked:
            raise Refused("These errors were picked by hand, so no sample of them is random.")
        sheet.refresh_from_db(fields=["sample", "revision"])
        if min(size, sheet.size) > sheet.sample:
            sheet.sample = min(size, sheet.size)
            sheet.save(update_fields=["sample"])
            log_sheet_change([sheet], author, {"sample": sheet.sample})
            _queue_thumbnails(sheet)
    return sheet


def set_note(sheet: Sheet, note: str) -> None:
    sheet.note = note
    with writing(sheet.project_id):
        sheet.save(update_fields=["note"])


def create_sheet(split: Split, kind: str) -> Sheet:
    """Call it inside `writing`."""
    if split.sheets.filter(signed_off=True).exists():
        raise Refused(SIGNED_OFF)
    errors = kind == Sheet.Kind.ERRORS
    size = split.open_errors if errors else split.open_examples - split.open_errors
    sheet = split.sheets.create(
        project_id=split.run.project_id, kind=kind, size=size, sample=min(size, FIRST_SAMPLE)
    )
    queue_for_sheet(sheet, Job.Kind.REPORT)
    _queue_thumbnails(sheet)
    return sheet


def _queue_thumbnails(sheet: Sheet) -> None:
    if sheet.split.media_kind == "image":
        queue_for_sheet(sheet, Job.Kind.THUMBNAILS)
