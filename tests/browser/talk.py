"""A talk in a real browser, worked by keys and clicks. Whatever it asks of the network fails."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

PATIENCE = 180_000


class Talk:
    def __init__(self, browser, address, lessons=None, size=(1280, 720)):
        """Open the address that `present` printed, or another talk on the same server."""
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        self.page.set_default_timeout(PATIENCE)
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), self._refuse)
        if lessons:
            address = urljoin(address, f"{lessons}?{address.partition('?')[2]}")
        self.page.goto(address)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.page.close()
        assert failure or not self.faults

    def _refuse(self, route):
        self.faults.append(f"asked for {route.request.url}")
        route.abort()

    @property
    def slide(self):
        return self.page.frame_locator("iframe:not([inert])").locator("#slides > :not([inert])")

    def reaches(self, number):
        expect(self.page.locator("#place b")).to_have_text(number, timeout=PATIENCE)

    def press(self, key, then):
        self.page.keyboard.press(key)
        self.reaches(then)

    def go(self, number):
        self.page.keyboard.type(number)
        self.press("Enter", then=number)

    def shows(self, words):
        expect(self.slide).to_contain_text(words, timeout=PATIENCE, use_inner_text=True)
