"""A project that uses most of what can be stored, and all that its users can read from it."""

import io

from PIL import Image

from tests.support import files
from tests.support.rest import wait_for


def fill(installation):
    """Create the project, and return its owner's REST client."""
    rest, teammate = installation.rest(), installation.rest("teammate")
    pictures = files.zipped({f"{n}.png": files.image(colour=(n * 60, 0, 0)) for n in range(4)})
    columns = {"image": lambda n: f"{n % 4}.png", "shift": lambda n: ["day", "night"][n % 2]}
    sheet = rest.sheet(
        files.predictions(80, 30, **columns), media=pictures, eyeball="0.5", name="v1"
    )
    project, ids = f"projects/{sheet.project}/", sheet.ids()
    rest.post(f"{project}members/", username="teammate", role="annotator")
    sheet.tag(ids[:6], sheet.category("Blurry"))
    sheet.category("Night", conditions=[{"column": "shift", "op": "=", "value": "night"}])
    sheet.as_seen_by(teammate).edit({"example": ids[0], "comment": "=Ünïcode ✓"})
    sheet.judge(ids[-2:], "mislabeled", corrected_label="wolf")
    sheet.review(ids)
    proposal = rest.get(f"{project}corrections/")["results"][0]["proposal"]
    rest.post(f"{project}corrections/", proposals=[proposal], approved=True)
    rest.post(f"{project}objective/", optimise=[{"metric": "macro_f1"}], reason="Rare classes")
    audit = rest.audit(sheet.run, "blackbox", size=2)
    rest.post(f"audits/{audit}/items/", position=0, verdict="ok")
    sheet.report()
    rest.post(f"{sheet.path}sign-off/", note="Blur first")
    rest.sheet(files.predictions(80, 20, **columns), sheet.project, name="v2").report()
    rest.http.delete(f"runs/{rest.run(files.predictions(80, 9), sheet.project, name='v3')['id']}/")
    return rest


def everything(rest):
    """Return the filled project's REST responses by path, to compare two installations."""

    def fresh(path):
        return wait_for(lambda: (report := rest.get(path)).get("stale") is False and report)

    paths = ["runs/1/", "runs/1/compare/2/", "runs/1/slices/", "audits/1/", "audits/1/items/"]
    paths += [
        f"projects/1/{name}/" for name in ("members", "categories", "corrections", "objective")
    ]
    paths += ["projects/1/leaderboard/", "deleted/", "sheets/1/changes/", "sheets/1/rows/"]
    responses = {path: rest.computed(path) for path in paths}
    for sheet in ("sheets/1/", "sheets/2/"):
        responses[f"{sheet}report/"] = fresh(f"{sheet}report/")
        responses[f"{sheet}export.csv"] = (
            rest.http.get(f"{sheet}export.csv").raise_for_status().text
        )
    example = responses["sheets/1/rows/"]["results"][0]["example"]
    picture = rest.http.get("sheets/1/media/", params={"example": example}).raise_for_status()
    return responses | {"pixel": list(Image.open(io.BytesIO(picture.content)).getpixel((0, 0)))}
