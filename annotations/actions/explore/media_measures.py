from annotations.actions.locks import writing
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.analyses.explore.media_measures import measure_media
from annotations.models import Category, Split
from annotations.store import tables


def save_media_measures(split: Split) -> None:
    """Measure a split's media, unless that has been done. Rules that waited for it then apply."""
    if split.measured or not split.media_kind:
        return
    for kind in tables.KINDS:
        tables.save(tables.measures_key(split.folder, kind), measure_media(split, kind))
    split.measured = True
    project_id = split.run.project_id
    with writing(project_id):
        Split.objects.filter(id=split.id, folder=split.folder).update(measured=True)
        if Category.objects.filter(project=project_id, group="", rule__isnull=False).exists():
            log_sheet_change(list(split.sheets.all()), None, {"rules": True})
