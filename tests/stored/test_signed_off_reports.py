import shutil
from pathlib import Path


def test_a_report_signed_off_by_the_first_release_opens(eyeball):
    shutil.unpack_archive(Path(__file__).with_name("format-1") / "data.zip", eyeball.data)
    rest = eyeball.serve().rest()
    headline = "“Night” and “Blurry” are too close to call"
    assert headline in eyeball.signed_in_client().get("/sheets/1/findings/").text
    report = rest.when_ready("sheets/1/report.md").text
    assert all(each in report for each in (headline, "This diagnosis was added on", "Blur first"))
    rest.patch("projects/1/expectations/", target=0.9)
    assert rest.when_ready("sheets/1/report.md").text == report
