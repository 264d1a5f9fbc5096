import pytest

from tests.support import files

OLD = """Image,Dog,Great cat,Blurry,Mislabeled,Comments
1,x,,,,Unusual pitbull colour
2,,,yes,,
3,,✓,yes,,"Lion, in the rain"
4,,✓,,1,
5,,,,,
% of total,20%,40%,40%,20%,
""".encode()


def test_it_asks_how_the_rows_were_chosen(owner):
    assert "sampled option" in owner.refusal(OLD)


def test_random_rows_come_in_as_a_reviewed_sample(owner):
    sheet = owner.sheet(OLD, sampled="random", id="Image", dev_size="50")
    report = sheet.report()
    shares = {each["name"]: each["share"]["value"] for each in report["categories"]}
    assert shares == {"Dog": 0.2, "Great cat": 0.4, "Blurry": 0.4}
    assert (report["sample"], report["provisional"]) == (5, False)
    assert report["mislabels"]["ceiling"]["value"] == pytest.approx(0.02)
    assert sheet.row("3")["comments"][0]["text"] == "Lion, in the rain"


def test_picked_rows_count_in_nothing(owner):
    sheet = owner.sheet(OLD, sampled="picked", id="Image")
    assert len(sheet.row("3")["tags"]) == 2
    sheet.review(sheet.ids(scope="all"))
    assert [each["share"] for each in sheet.report()["categories"]] == [None] * 3
    assert owner.http.post(f"{sheet.path}draw/", json={"size": 5}).status_code == 400


def test_picked_tags_in_a_whole_dev_file_wait_for_a_review(owner):
    sheet = owner.sheet(files.predictions(Blurry=lambda n: "x" if n < 3 else ""), sampled="picked")
    [blurry] = sheet.report()["categories"]
    assert (blurry["count"], blurry["share"], sheet.report()["sample"]) == (3, None, 10)


def test_columns_of_data_are_not_taken_for_tags(owner):
    content = files.predictions(smoker=lambda n: n % 2, member=lambda n: "yes" if n % 2 else "")
    assert set(owner.sheet(content).rows()[0]["inputs"]) == {"text", "smoker", "member"}


def test_a_question_mark_leaves_its_row_to_recheck(owner):
    sheet = owner.sheet(OLD.replace(b"5,,", b"5,?,"), sampled="random", id="Image")
    dog = next(each for each in sheet.report()["categories"] if each["name"] == "Dog")
    assert (dog["checked"], sheet.ids(unknown=dog["id"])) == (4, ["5"])


def test_a_tag_column_joins_its_category_however_its_accents_are_encoded(owner, project):
    category = owner.post(f"projects/{project}/categories/", name="Flouté")["id"]
    content = OLD.replace(b"Blurry", "Floute\u0301".encode())
    assert owner.sheet(content, project, sampled="random", id="Image").row("2")["tags"] == [
        category
    ]
