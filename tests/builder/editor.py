"""The editor as a person works it: with the mouse and the keyboard."""

from playwright.sync_api import expect


class Editor:
    def __init__(self, page):
        self.page, self.keys = page, page.keyboard
        self.panel = page.get_by_role("complementary", name="Block")
        self.simulator = page.get_by_role("complementary", name="Simulator")
        self.dialog = page.get_by_role("dialog").last
        expect(self.card("Start")).to_be_visible(timeout=15_000)

    def card(self, title):
        return self.page.get_by_role("group", name=title, exact=True)

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def choose(self, name):
        self.page.get_by_role("menuitem", name=name, exact=True).click()

    def open(self, title):
        self.keys.press("Control+f")
        self.keys.type(title)
        self.keys.press("Enter")
        expect(self.card(title)).to_be_focused()

    def drag(self, source, target):
        """`target` is an element, or a point."""
        source.hover()
        self.page.mouse.down()
        if not isinstance(target, tuple):
            box = target.bounding_box()
            target = box["x"] + box["width"] / 2, box["y"] + 10
        self.page.mouse.move(*target, steps=4)
        self.page.mouse.up()

    def port(self, title, exit):
        return self.card(title).locator(".card-exit", has_text=exit).locator(".port")

    def say(self, text):
        self.simulator.get_by_label("Write as the contact").fill(text)
        self.keys.press("Enter")

    def saved(self):
        expect(self.page.get_by_role("status")).to_have_text("Saved", timeout=15_000)
