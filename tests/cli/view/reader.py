"""What a reader does on the page."""

import shlex

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def shown_id(page):
    return page.locator(".card").get_attribute("aria-label")


def queue(page):
    return page.locator(".queued button").evaluate_all("rows => rows.map(row => row.name.replace('open ', ''))")


def open_claim(page, id):
    page.locator(f'[name="open {id}"]').click()


def notice_after(page, action):
    """Presses a key or calls a function, and gives what the page says once the server has answered."""
    page.locator("#notice > div").evaluate_all("said => said.forEach(each => each.remove())")
    action() if callable(action) else page.keyboard.press(action)
    return page.locator("#notice > div").inner_text()


def run_copied(page, repo, action):
    """Runs each line that an offline page puts on the clipboard, and gives the exit codes."""
    notice_after(page, action)
    page.locator("#notice", has_text="Copied").wait_for()
    lines = page.evaluate("navigator.clipboard.readText()").split("\nmoorline ")
    return [repo.run(*shlex.split(line.removeprefix("moorline "))).code for line in lines]
