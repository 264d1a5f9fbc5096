"""A page object for the sheet, driven by keyboard."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


class SheetPage:
    def __init__(self, page):
        self.page = page
        self.ready()

    def ready(self):
        self.page.wait_for_selector("#stage :is(.cursor, #focus):focus")

    def reload(self):
        self.page.reload()
        self.ready()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def cell(self, row, column):
        return self.page.locator(f'[row-index="{row}"] [col-id="{column}"]')

    def box(self, row, category):
        return self.cell(row, f"category.{category}").locator(".box")

    def tile(self, position):
        return self.page.locator(f'.tile[data-position="{position}"]')

    def total(self, line, column):
        return self.page.locator(f'.total[col-id="{column}"]').nth(["share", "ceiling"].index(line))

    def new_category(self, name):
        self.press("n")
        self.type(name)
        self.press("Enter")
        self.closed()

    def closed(self):
        """Wait until no dialog is open and the sheet has the focus again."""
        expect(self.page.locator("dialog[open]")).to_have_count(0)
        self.ready()

    def is_on_row(self, number):
        expect(self.page.locator("#example h2")).to_have_text(f"Row {number}")

    def saved(self):
        """Wait until the server has confirmed every edit. A test can queue a hundred at once."""
        expect(self.page.locator("#saving")).to_have_text("✓ All changes saved", timeout=90_000)
