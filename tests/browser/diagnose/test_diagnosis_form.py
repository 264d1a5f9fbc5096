from playwright.sync_api import expect

CURVE = {"name": "curve.csv", "mimeType": "text/csv", "buffer": b"size,dev_error\n10,.4\n20,.3\n"}


def save(page, card):
    with page.expect_navigation():
        page.locator(card).get_by_role("button", name="Save").click()


def test_saving_one_card_keeps_the_others_and_a_teammates_change(admin, sheet, signed_in):
    expectations = f"projects/{sheet.project}/expectations/"
    stages = [{"name": "Find, crop"}, {"name": "Read", "needs": ["Find, crop"]}]
    admin.patch(f"projects/{sheet.project}/pipeline/", stages=stages)
    page = signed_in(path := f"/runs/{sheet.run}/diagnose/inputs/")
    admin.patch(expectations, class_mix={"cat": 0.5})
    page.get_by_label("The target error").fill("7")
    page.locator("#errors").get_by_label("Error, %").first.fill("2")
    page.locator("#stages").get_by_label("Stage", exact=True).first.fill("Locate")
    save(page, "#errors")

    page.goto(page.url.split("/runs/")[0] + path)
    expect(page.get_by_label("The target error")).to_have_value("7")
    expect(page.locator("#errors").get_by_label("Error, %").first).to_have_value("2")
    expect(page.get_by_label("Needs these stages").last).to_have_value("Locate")
    assert admin.get(expectations)["class_mix"] == {"cat": 0.5}


def test_a_refusal_loses_nothing(admin, sheet, signed_in):
    admin.patch(f"projects/{sheet.project}/pipeline/", stages=[{"name": "a"}, {"name": "b"}])
    page = signed_in(f"/runs/{sheet.run}/diagnose/inputs/")
    errors = page.locator("#errors").get_by_label("Error, %")
    page.get_by_label("The target error").fill("7")
    page.get_by_label("The table").set_input_files(CURVE)
    page.locator("#stages").get_by_label("Stage", exact=True).last.fill("c")
    errors.first.fill("low")
    errors.last.fill("3")
    save(page, "#errors")

    expect(page.locator("#errors").get_by_role("alert")).to_contain_text("not “low”")
    expect(page.get_by_label("The target error")).to_have_value("7")
    expect(errors.first).to_have_value("low")
    errors.first.fill("2")
    save(page, "#errors")
    found = admin.computed(f"runs/{sheet.run}/diagnosis/")
    assert found["pipeline"]["stages"][1] == {"name": "c", "human_error": None, "error": 0.03}
    assert (found["target"], len(found["curve"]["points"])) == (0.07, 2)
