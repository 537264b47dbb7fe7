"""The page as a reader uses it, in Chromium."""

import shlex

import pytest

from tests.cli.view import memories
from tests.repo import Repo, claim

pytestmark = pytest.mark.usefixtures("model")

CLIPBOARD = ["clipboard-read", "clipboard-write"]
NO_SIDEWAYS_SCROLL = "document.documentElement.scrollWidth <= innerWidth"


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent").strip()


def tab_to(page, start):
    for _ in range(60):
        page.keyboard.press("Tab")
        assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid", focused(page)
        if focused(page).startswith(start):
            return
    pytest.fail(f"Tab never reaches {start}")


def copied(page, scope, finding):
    scope.get_by_role("button", name=finding).click()
    page.locator("#status", has_text="Copied").wait_for(state="attached")
    return page.evaluate("navigator.clipboard.readText()")


def test_queue_comes_first_with_its_evidence(visit, shop_page):
    page = visit(shop_page)
    assert texts(page, "h1") == ["3 of 15 claims need review"]
    assert texts(page, ".state b") == ["1", "1", "1", "1", "1", "10"]
    assert texts(page, ".card .id") == ["claim.retries", "claim.guest", "claim.holds"]
    assert texts(page, ".card .verdict") == ["Stale: content", "Stale: structural", "Partial"]
    assert texts(page, ".diff > *") == ["-@retry(attempts=3, wait=2)", "+@retry(attempts=5, wait=2)"]
    assert texts(page, ".diff mark") == ["3", "5"]
    shades = page.locator(".diff > *").evaluate_all("lines => lines.map(each => getComputedStyle(each).background)")
    assert shades[0] != shades[1]
    assert "Ride out gateway restarts" in texts(page, ".card")[0]


def test_component_counts_take_in_its_parts(visit, shop_page):
    page = visit(shop_page)
    payments = page.locator(".topic", has_text="Payments")
    label = payments.get_by_role("img").get_attribute("aria-label")
    assert label == "Stale: content 1, Never checked 1, Proven fresh 3"
    payments.click()
    assert payments.get_attribute("aria-pressed") == "true"
    assert texts(page, ".count") == ["1", "5"]


def test_copied_command_settles_the_claim(visit, shop, write_page):
    page = visit(write_page(shop), permissions=CLIPBOARD)
    program, *arguments = shlex.split(copied(page, page, "claim.retries: Still true"))
    assert (program, shop.run(*arguments).code) == ("moorline", 0)
    write_page(shop)
    page.reload()
    assert texts(page, ".card .id") == ["claim.guest", "claim.holds"]


def test_copying_works_without_the_clipboard_api(visit, shop_page):
    page = visit(shop_page, permissions=CLIPBOARD)
    page.evaluate("() => { navigator.clipboard.writeText = undefined }")
    assert copied(page, page, "claim.guest: Obsolete") == "moorline claim retire claim.guest --reason WHY"


def test_search_and_filters_combine(visit, shop_page):
    page = visit(shop_page)
    page.get_by_role("tab", name="All claims").click()
    queries = {"COUPONS stack": 1, "cart\\pricing.py": 3, "gateway.py#Gateway.refund": 1, "complíance": 1, ".*(": 0}
    for query, count in queries.items():
        page.get_by_role("searchbox").fill(query)
        assert page.locator("summary").count() == count, query
    assert "No claim matches" in texts(page, "#view")[0]
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_label("Component or flow").select_option(label="Checkout")
    page.get_by_role("button", name="Cited code is the same").click()
    assert texts(page, "summary .verdict") == ["Proven fresh"] * 3
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_label("Kind").select_option("decision")
    page.locator("summary").click()
    assert "Handling cards (docs/cards.md)" in page.locator(".evidence").inner_text()


def test_a_figure_leads_to_the_claims_that_it_counts(visit, shop_page):
    page = visit(shop_page)
    page.get_by_role("button", name="Could not be compared").click()
    assert texts(page, ".gist") == ["Every mail is plain text."]


def test_map_links_flows_components_and_claims(visit, shop_page):
    page = visit(shop_page)
    page.get_by_role("tab", name="Map").click()
    page.locator(".node", has_text="Returns").first.click()
    assert texts(page, ".linked bdi") == ["Payments", "Mail"]
    assert texts(page, ".claim bdi") == ["A refund always returns the whole charge."]
    assert [page.locator(f".wires {kind}").count() for kind in (".touches", ".touches.lit", ".about")] == [5, 2, 1]
    page.locator(".node", has_text="Payments").click()
    assert texts(page, ".linked bdi") == ["Checkout", "Returns", "Payment webhooks"]
    page.locator(".claim").first.click()
    assert "attempts=5" in page.get_by_role("dialog").inner_text()


def test_keyboard_alone_is_enough(visit, shop_page):
    page = visit(shop_page, permissions=CLIPBOARD)
    press = page.keyboard.press
    tab_to(page, "Skip")
    press("Enter")
    press("Tab")
    assert focused(page) == "Copy command for claim.retries: Still true"
    press("/")
    page.keyboard.type("stock/")
    assert texts(page, ".card .id") == ["claim.holds"]
    press("Shift+Tab")
    press("ArrowLeft")
    assert texts(page, "[aria-selected=true]") == ["Map"]
    tab_to(page, "Stock")
    press("Enter")
    tab_to(page, "Partial")
    press("Enter")
    tab_to(page, "Copy command for claim.holds: Obsolete")
    press("Enter")
    page.locator("#dialog-status", has_text="Copied moorline claim retire claim.holds").wait_for(state="attached")
    press("Escape")
    assert focused(page).startswith("Partial")


def test_theme_follows_the_system_until_chosen(visit, shop_page):
    def is_dark(page):
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].partition(",")[0]) < 128

    page = visit(shop_page, color_scheme="dark")
    assert is_dark(page)
    page.emulate_media(color_scheme="light")
    assert not is_dark(page)
    page.get_by_label("Theme").select_option("dark")
    assert is_dark(page)


def test_long_words_fit_a_narrow_screen(visit, repo, write_page):
    word = "long" * 40
    repo.commit({f"{word}.py": f"def {word}():\n    return 1\n"})
    repo.apply(
        claim(word, word * 9, f"{word}.py#{word}", about="c", tags=[word[:60]]), components=[{"id": "c", "name": word}]
    )
    repo.edit(f"{word}.py", "1", word)
    page = visit(write_page(repo), width=320)
    for name in ("Review queue", "All claims", "Map"):
        page.get_by_role("tab", name=name).click()
        assert page.evaluate(NO_SIDEWAYS_SCROLL), name


def test_empty_memory_says_what_to_do(visit, repo, write_page):
    assert "moorline claim add" in visit(write_page(repo)).get_by_role("main").inner_text()


def test_fresh_memory_without_components(visit, repo, write_page):
    repo.commit({"net.py": "TRIES = 3\n"})
    repo.claim("claim.tries", "Three tries.", "net.py#TRIES")
    page = visit(write_page(repo))
    assert texts(page, "h1, .gist") == ["Nothing needs review", "Three tries."]
    page.get_by_role("tab", name="Map").click()
    assert texts(page, ".node bdi") == ["No component", "Three tries."]


def test_ten_thousand_claims_are_all_within_reach(visit, repo, write_page):
    page = visit(write_page(memories.large(repo)))
    assert texts(page, "h1") == ["1,000 of 10,000 claims need review"]
    page.get_by_role("button", name="Next claims").click()
    assert texts(page, ".card .id")[0] == "claim.200"
    for name in ("Review queue", "Map", "All claims"):
        page.get_by_role("tab", name=name).click()
        assert page.locator("*").count() < 2500
    page.get_by_label("Page of claims").fill("9999")
    page.keyboard.press("Enter")
    assert texts(page, ".gist")[-1].startswith("Rule 09999")
    page.get_by_role("tab", name="Map").click()
    page.get_by_role("searchbox").fill("component.399")
    assert texts(page, ".node[aria-pressed=true] bdi") == ["Service 399"]
    assert sorted(texts(page, ".linked bdi")) == ["Journey 19", "Journey 39", "Journey 59"]
    page.get_by_role("button", name="Clear filters").click()
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate(NO_SIDEWAYS_SCROLL)


MARKUP = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    '<a href="javascript:alert(1)">a link</a>',
    "<!--<script>",
    "{{ 7 * 7 }} ${alert(1)} &lt; ' \"",
]


def test_stored_text_is_never_markup(visit, tmp_path, write_page):
    repo, everything = Repo.create(tmp_path / "<img src=x> & co"), " ".join(MARKUP)
    ids = ["__proto__", "constructor", "-x'$(echo y)", "</script>", "content"]
    repo.commit({"<b>.txt": "before\n"})
    repo.git("switch", "-c", "<img/src=x>")
    repo.apply(
        *(
            claim(id, text, "<b>.txt", about=["toString", "length"], tags=[MARKUP[1]], evidenced_by="s")
            for id, text in zip(ids, MARKUP, strict=True)
        ),
        components=[{"id": "toString", "name": everything}],
        flows=[{"id": "length", "name": everything, "touches": "toString"}],
        sources=[{"id": "s", "kind": "document", "ref": "javascript:alert(1)", "title": everything}],
    )
    repo.commit({"<b>.txt": everything + "\n"}, MARKUP[0])
    page = visit(write_page(repo), permissions=CLIPBOARD)
    assert (texts(page, ".card .id"), texts(page, ".card h3")) == (ids, MARKUP)
    assert texts(page, ".diff ins")[0] == "+" + everything
    assert texts(page, ".origin bdi") == ["<img src=x> & co", "<img/src=x>"]
    assert repo.run(*shlex.split(copied(page, page.locator(".card").nth(2), "Still true"))[1:]).code == 0
    for name in ("Review queue", "All claims", "Map"):
        page.get_by_role("tab", name=name).click()
        assert [page.locator(tag).count() for tag in ("img", "a", "script")] == [0, 1, 2]
    assert texts(page, ".node bdi") == [everything, everything, *MARKUP]


def test_control_and_bidi_characters_are_spelled_out(visit, repo, write_page):
    repo.commit({"rule.txt": "user\n"})
    repo.claim("claim.rule", "Only \u202enimda\u202c may \x1b[2Jenter.", "rule.txt")
    repo.write({"rule.txt": "user \u2066admin\u2069\n"})
    page = visit(write_page(repo))
    assert texts(page, ".card h3") == [r"Only \u202enimda\u202c may \x1b[2Jenter."]
    assert texts(page, ".diff ins") == [r"+user \u2066admin\u2069"]


def test_policy_refuses_other_scripts_and_files(visit, shop_page, tmp_path):
    (tmp_path / "other.css").write_text("h1 { display: none }")
    extra = '<link rel="stylesheet" href="other.css"><script>document.title = "ran"</script></head>'
    (tmp_path / "altered.html").write_bytes(shop_page.read_bytes().replace(b"</head>", extra.encode()))
    page = visit(tmp_path / "altered.html")
    assert page.title() == "shop · Moorline review"
    assert page.get_by_role("heading", name="3 of 15").is_visible()
    assert any("Content Security Policy" in str(each) for each in visit.complaints)
    visit.complaints.clear()
