"""Previews, choices that last, several models in a file, and media inside it."""

import io
from datetime import timedelta

import pandas as pd
import pytest
from django.utils import timezone
from PIL import Image

from annotations.actions.operations.jobs import forget_old_jobs
from annotations.models import Job
from tests.support import files

ODD = files.predictions(split=lambda n: "test" if n % 5 == 0 else "dev").replace(
    b"prediction", b"answer"
)


def errors_by_run(owner, project):
    return {
        run["name"]: run["splits"]["dev"]["errors"]
        for run in owner.get(f"projects/{project}/runs/")["results"]
    }


def test_a_preview_says_what_the_import_then_does(owner, viewer, project, stored_files):
    asking = owner.preview(project, ODD)
    assert "prediction option" in asking["result"]["question"]
    assert viewer.get(f"jobs/{asking['id']}/")["result"] is None
    job = owner.preview(project, preview=asking["id"], prediction="answer")
    assert job["result"]["roles"]["answer"] == "prediction"
    splits = {"test": {"examples": 6, "errors": None}, "dev": {"examples": 24, "errors": 8}}
    assert job["result"]["models"] == [
        {"name": None, "task": "classification", "classes": 3, "splits": splits}
    ]
    assert errors_by_run(owner, project) == {}

    parts = {"preview": (None, str(job["id"])), "prediction": (None, "answer")}
    accepted = owner.http.post(f"projects/{project}/runs/", files=parts).json()
    owner.finished(accepted["job"])
    assert owner.get(f"runs/{accepted['id']}/")["notes"] == job["result"]["notes"]
    assert errors_by_run(owner, project) == {"predictions": 8}


def test_a_preview_that_is_never_confirmed_expires(owner, project, stored_files):
    owner.preview(project, ODD)
    forget_old_jobs()
    assert len(stored_files()) == 1
    Job.objects.update(touched_at=timezone.now() - timedelta(days=1))
    forget_old_jobs()
    assert stored_files() == []


def test_the_next_run_reuses_the_choices_unless_overruled(owner, project):
    content = b"id,price,guess\n1,10,12\n2,20,20.5\n3,5,5\n"
    owner.run(content, project, name="v1", label="price", prediction="guess", tolerance="1")
    second = owner.run(content.replace(b"20.5", b"25"), project, name="v2")
    owner.run(content, project, name="v3", tolerance="0.1")
    assert errors_by_run(owner, project) == {"v1": 1, "v2": 2, "v3": 2}
    assert "label price, prediction guess, tolerance 1" in " ".join(second["notes"])


@pytest.mark.parametrize(
    "content",
    [
        b"id,label,pred_small,pred_large\n1,a,b,a\n2,b,a,a\n3,b,b,b\n",
        b"id,model,label,prediction\n1,small,a,b\n1,large,a,a\n2,small,b,a\n2,large,b,a\n3,large,b,b\n3,small,b,b\n",
        b"text,model,label,prediction\nx,small,a,b\ny,small,b,a\nz,small,b,b\nx,large,a,a\ny,large,b,a\nz,large,b,b\n",
    ],
)
def test_each_model_of_a_file_is_a_run(owner, project, content):
    assert owner.run(content, project)["name"] == "small"
    assert errors_by_run(owner, project) == {"small": 2, "large": 1}
    for _ in range(2):
        owner.run(content, project, name="v2")
    assert errors_by_run(owner, project) == {"small": 2, "large": 1, "v2 small": 2, "v2 large": 1}


def test_a_fault_in_one_model_imports_none(owner, project, stored_files):
    content = b"id,model,label,prediction\n1,small,a,b\n1,large,a,a\n1,large,a,a\n"
    assert "line 3 and line 4" in owner.refusal(content, project)
    assert (errors_by_run(owner, project), stored_files()) == ({}, [])


def test_the_model_of_a_car_is_an_input(owner):
    [row] = owner.sheet(b"id,model,label,prediction\n1,Golf,a,b\n2,Polo,a,a\n").rows()
    assert row["inputs"] == {"model": "Golf"}


def test_images_inside_parquet_are_shown_and_a_turned_one_is_noted(owner):
    exif = Image.Exif()
    exif[0x0112] = 6
    pictures = [
        {"bytes": files.image((60, 20), kind="JPEG", exif=exif), "path": None},
        {"bytes": files.image(), "path": None},
    ]
    frame = pd.DataFrame({"image": pictures, "label": [0, 1], "prediction": [1, 1]})
    sheet = owner.sheet(files.saved(frame, "to_parquet"))
    [row] = sheet.rows()
    for url in (row["image"], row["thumbnail"]):
        assert Image.open(io.BytesIO(owner.http.get(url).content)).size == (20, 60)
    assert "may have seen it unturned" in " ".join(owner.get(f"runs/{sheet.run}/")["notes"])


def test_only_a_plain_host_can_be_allowed(owner, project):
    for origin in ("https://a.example; script-src *", "*", "https://a.example/path"):
        assert (
            owner.http.patch(f"projects/{project}/", json={"allowed_origins": [origin]}).status_code
            == 400
        )
