"""The page as a reader uses it, in Chromium."""

import pytest

from tests.cli.view import memories
from tests.cli.view.reader import CLIPBOARD, open_claim, queue, run_copied, shown_id, texts
from tests.repo import Repo, claim

NO_SIDEWAYS_SCROLL = "document.documentElement.scrollWidth <= innerWidth"


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent").strip()


def tab_to(page, start):
    for _ in range(60):
        page.keyboard.press("Tab")
        assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid", focused(page)
        if focused(page).startswith(start):
            return
    pytest.fail(f"Tab never reaches {start}")


def test_queue_comes_first_with_one_claims_evidence(visit, shop_page):
    page = visit(shop_page)
    assert texts(page, "h1") == ["3 of 15 claims need review"]
    assert texts(page, ".state b") == ["1", "1", "1", "1", "1", "10"]
    assert shown_id(page) == queue(page)[0]
    open_claim(page, "claim.retries")
    removed, added = (page.locator(f".diff {tag}") for tag in ("del", "ins"))
    assert (texts(removed, "b"), texts(added, "b")) == (["3"], ["5"])
    assert (texts(removed, "mark"), texts(added, "mark")) == (["3", "2"], ["2"])
    assert len({line.evaluate("line => getComputedStyle(line).background") for line in (removed, added)}) == 2
    assert "Ride out gateway restarts" in texts(page, ".card")[0]


def test_component_counts_take_in_its_parts(visit, shop_page):
    page = visit(shop_page, fragment="#view=all")
    payments = page.locator(".topic", has_text="Payments")
    label = payments.get_by_role("img").get_attribute("aria-label")
    assert label == "Stale: content 1, Never checked 1, Proven fresh 3"
    payments.click()
    assert payments.get_attribute("aria-pressed") == "true"
    assert texts(page, ":is(#tab-queue, #tab-all) .count") == ["1", "5"]


def test_search_finds_whatever_is_shown(visit, shop, write_page):
    page = visit(write_page(shop), fragment="#view=all")
    queries = {
        "COUPONS stack": 1,
        "cart\\pricing.py": 3,
        "./cart/pricing.py": 3,
        "gateway.py#Gateway.refund": 1,
        "complíance": 1,
        "attempts=5": 1,
        shop.git("rev-parse", "HEAD~2"): 1,
        "stale": 2,
        '"whole  charge"': 1,
        '"charge whole"': 0,
        ".*(": 0,
    }
    for query, count in queries.items():
        page.get_by_role("searchbox").fill(query)
        assert page.locator(".row").count() == count, query
    assert "No claim matches" in texts(page, "#view")[0]


def test_filters_combine(visit, shop_page):
    page = visit(shop_page)
    page.get_by_label("Component or flow").select_option(label="Checkout")
    page.get_by_role("button", name="Proven fresh").click()
    assert texts(page, ".row .verdict") == ["Proven fresh"] * 3
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_label("Kind").select_option("decision")
    page.locator(".row").click()
    assert "Handling cards (docs/cards.md)" in page.locator(".evidence").inner_text()
    page.locator(".card h3").click()
    assert page.get_by_role("dialog").is_visible()
    page.mouse.click(5, 5)
    page.get_by_role("dialog").wait_for(state="hidden")


def test_reload_back_and_a_link_lead_to_what_was_chosen(visit, shop_page):
    def chosen(page):
        boxes = [page.locator(f"#{name}").input_value() for name in ("search", "topic", "kind", "theme")]
        return texts(page, "[aria-selected=true], .state[aria-pressed=true], .card h3"), boxes

    page = visit(shop_page)
    page.get_by_label("Theme").select_option("dark")
    page.get_by_role("button", name="Proven fresh").click()
    page.get_by_label("Component or flow").select_option(label="Checkout")
    page.get_by_label("Kind").select_option("fact")
    page.get_by_role("searchbox").press_sequentially("cents")
    listed = chosen(page)
    open_claim(page, "claim.cents")
    opened = chosen(page)
    assert opened == (
        ["Proven fresh10", "All claims 1", "Totals are whole cents, never floats."],
        ["cents", ":flow.checkout", "fact", "dark"],
    )
    page.reload()
    assert chosen(page) == opened
    page.go_back()
    assert chosen(page) == listed
    page.go_back()
    assert chosen(page)[1] == ["", ":flow.checkout", "fact", "dark"]
    assert shown_id(visit(shop_page, fragment="#claim=claim.coupons")) == "claim.coupons"
    assert "no claim claim.none" in texts(visit(shop_page, fragment="#claim=claim.none&view=x&state=y"), "#notice")[0]


def test_a_filtered_map_says_what_it_hides(visit, shop_page):
    page = visit(shop_page, fragment="#view=map&q=refund+always")
    mail = page.locator(".node", has_text="Mail")
    assert texts(mail, "small") == ["0 of 2 match"]
    mail.click()
    assert texts(page, ".column .advice") == ["The filters hide its 2 claims."]


def test_dead_references_have_their_tab(visit, shop, write_page, serve):
    shop.commit({"AGENTS.md": "# Notes\n\nReceipts are sent by `mail/receipts.py`.\n"})
    shop.commit({"mail/receipts.py": None})
    for where in (write_page(shop), serve(shop)):
        page = visit(where)
        page.get_by_role("tab", name="Dead references 1").click()
        assert texts(page, ".dead code") == ["AGENTS.md:3", "mail/receipts.py"]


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
    press, listed = page.keyboard.press, queue(page)
    tab_to(page, "Skip")
    press("Enter")
    press("Tab")
    for key, at in (("ArrowDown", 1), ("j", 2), ("j", 2), ("k", 1)):
        press(key)
        assert shown_id(page) == listed[at]
    press("/")
    page.keyboard.type("stock/")
    assert queue(page) == ["claim.holds"]
    press("Shift+Tab")
    press("ArrowLeft")
    assert texts(page, "[aria-selected=true]") == ["Map"]
    tab_to(page, "Stock")
    press("Enter")
    tab_to(page, "Partial")
    press("Enter")
    tab_to(page, "Retire")
    press("Enter")
    page.keyboard.type("Gone")
    press("Enter")
    page.locator("dialog #notice", has_text="moorline claim retire claim.holds --reason Gone").wait_for()
    press("Escape")
    assert page.get_by_role("dialog").is_visible()
    press("Escape")
    assert focused(page).startswith("Partial")


def test_a_phone_shows_what_was_tapped_and_has_room_for_a_finger(visit, shop_page):
    too_small = "all => all.filter(each => each.offsetHeight && Math.min(each.offsetWidth, each.offsetHeight) < 44)"
    page = visit(shop_page, width=390, has_touch=True)

    def on_screen(selector):
        assert page.locator("button:not(.skip), select, input").evaluate_all(f"{too_small}.map(x => x.outerHTML)") == []
        box = page.locator(selector).first.bounding_box()
        return 0 <= box["x"] <= 390 - box["width"] and 0 <= box["y"] <= 800 - box["height"]

    page.locator(".queued button").last.tap()
    assert on_screen(".card h3") and not page.locator("#queue").is_visible()
    page.get_by_role("button", name="← Queue").tap()
    page.get_by_role("tab", name="Map").tap()
    page.locator(".node", has_text="Payments").tap()
    assert on_screen(".node.claim")
    page.get_by_role("tab", name="All claims").tap()
    page.locator(".topic", has_text="Payments").tap()
    assert on_screen(".row")


def test_long_names_are_whole(visit, repo, write_page):
    repo.commit({"a.txt": "a"})
    name = "Playlist import, refresh and backup across the desktop and web builds"
    repo.apply(claim("c", "It is.", "a.txt", about="component.a"), components=[{"id": "component.a", "name": name}])
    for view in ("all", "map"):
        label = visit(write_page(repo), fragment=f"#view={view}").locator(":is(.topic, .node) bdi", has_text=name)
        assert label.evaluate(
            "each => each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight + 2"
        )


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
    for name in ("All claims", "Map", "Review queue"):
        page.get_by_role("tab", name=name).click()
        assert page.evaluate(NO_SIDEWAYS_SCROLL), name
    open_claim(page, word)
    page.keyboard.press("e")
    assert page.evaluate(NO_SIDEWAYS_SCROLL)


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
    second_page = queue(page)
    open_claim(page, second_page[0])
    page.keyboard.press("k")
    assert len(second_page) == 100 and shown_id(page) == queue(page)[-1] not in second_page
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
    shown = {}
    for _ in ids:
        shown[shown_id(page)] = page.locator(".card h3").text_content()
        assert texts(page, ".diff ins") == ["+" + everything]
        assert run_copied(page, repo, "c") == [0]
        assert page.locator("img, a:not([href^='#'])").count() == 0
        page.keyboard.press("j")
    assert shown == dict(zip(ids, MARKUP, strict=True))
    assert texts(page, ".origin bdi") == ["<img src=x> & co", "<img/src=x>"]
    for name in ("Review queue", "All claims", "Map"):
        page.get_by_role("tab", name=name).click()
        assert [page.locator(tag).count() for tag in ("img", "a:not([href^='#'])", "script")] == [0, 0, 2]
    assert sorted(texts(page, ".node bdi")) == sorted([everything, everything, *MARKUP])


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
