from tests.support import files


def test_the_form_shows_the_stored_curve(owner, sheet, visit):
    owner.post(f"runs/{sheet.run}/curve/", points=[{"size": 12_345, "dev_error": 0.271}])
    page = visit(owner).get(f"/runs/{sheet.run}/diagnose/inputs/").text
    assert "12,345" in page
    assert "27.1%" in page


def test_a_refused_card_comes_back_as_it_was_typed(owner, project, visit):
    run = owner.run(files.predictions(score=lambda n: n), project)["id"]
    form = {"part": "search", "search-reference": "", "search-returned": "score"}
    form["search-direction"] = "lower"
    page = visit(owner).post(f"/runs/{run}/diagnose/inputs/", form).text
    assert "Name two different columns" in page
    assert 'name="search-returned" value="score"' in page
