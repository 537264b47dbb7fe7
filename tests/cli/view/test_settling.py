"""Clearing the queue in Chromium against a real store: in place when served, and by its commands when offline."""

import pytest

from tests.cli.view.reader import CLIPBOARD, notice_after, open_claim, queue, run_copied, shown_id, texts
from tests.repo import claim

FIVE = "A failed charge is tried five times, two seconds apart."


def live_texts(repo):
    return {each.text: (each.freshness, each.basis) for each in repo.memory.audit().claims}


@pytest.fixture
def page(shop, serve, visit):
    return visit(serve(shop), fragment="#claim=claim.retries")


def test_the_keyboard_clears_the_queue(page, shop):
    press = page.keyboard.press
    press("e")
    assert page.get_by_label("Wording").input_value() == "A failed charge is tried three times, two seconds apart."
    page.get_by_label("Wording").fill(FIVE)
    assert notice_after(page, "Enter") == "Revised claim.retries."
    assert sorted(queue(page)) == ["claim.guest", "claim.holds"] and shown_id(page) in queue(page)
    open_claim(page, "claim.guest")
    press("r")
    page.keyboard.type("Guests cannot buy.")
    assert notice_after(page, "Enter") == "Retired claim.guest."
    assert (shown_id(page), page.get_by_role("button", name="Still true").count()) == ("claim.holds", 0)
    press("e")
    page.get_by_label("Wording").fill("Stock is held for 15 minutes.")
    assert notice_after(page, "Enter").startswith("Revised claim.holds.")
    assert texts(page, "h1, .nothing strong") == ["Nothing needs review", "The queue is empty"]
    assert shop.memory.audit().passed and shop.memory.show("claim.guest").reason == "Guests cannot buy."
    assert live_texts(shop)[FIVE] == live_texts(shop)["Stock is held for 15 minutes."] == ("fresh", "checked")


def test_undo_takes_back_each_decision_in_turn_even_after_a_reload(page, shop):
    before = shop.verdicts()
    assert notice_after(page, "c") == "Confirmed claim.retries."
    assert shop.verdicts()["claim.retries"] == ("fresh", "checked")
    open_claim(page, "claim.guest")
    page.keyboard.press("a")
    page.get_by_label("Anchor 1", exact=True).fill("accounts/sessions.py#start")
    assert notice_after(page, "Enter") == "Revised claim.guest."
    page.reload()
    assert notice_after(page, "u") == "Undone: Revised claim.guest."
    assert notice_after(page, page.get_by_role("button", name="Undo").click) == "Undone: Confirmed claim.retries."
    assert (shown_id(page), len(queue(page)), shop.verdicts()) == ("claim.retries", 3, before)


def test_code_that_changed_meanwhile_is_shown_and_not_confirmed(page, shop):
    shop.edit("payments/gateway.py", "attempts=5", "attempts=9")
    assert "has changed meanwhile" in notice_after(page, "c")
    assert shop.verdicts()["claim.retries"] == ("content", "checked")
    assert "attempts=9" in page.locator(".diff ins").inner_text()
    assert notice_after(page, "c") == "Confirmed claim.retries."


def test_a_second_writer_wins_and_the_page_says_so(page, shop):
    page.keyboard.press("e")
    page.get_by_label("Wording").fill(FIVE)
    assert shop.spawn("claim", "revise", "claim.retries", "Charges are tried 5 times.").code == 0
    assert "no longer live" in notice_after(page, "Enter")
    assert FIVE not in live_texts(shop) and "claim.retries" not in queue(page)
    page.locator(".history a").click()
    assert texts(page, ".card h3") == ["Charges are tried 5 times."]


def test_coming_back_to_the_window_shows_what_others_wrote(page, shop):
    shop.memory.retire("claim.guest", "Gone.")
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.get_by_role("heading", name="2 of 14 claims need review").wait_for()
    assert shown_id(page) == "claim.retries"


def test_an_answer_that_comes_late_does_not_interrupt_typing(page, shop):
    held = []
    page.route("**/settle*", lambda route: held.append(route))
    page.keyboard.press("c")
    open_claim(page, "claim.guest")
    page.keyboard.press("r")
    page.keyboard.type("No guest ")
    notice_after(page, lambda: held[0].continue_())
    page.keyboard.type("can buy")
    assert page.get_by_label("Why it is obsolete").input_value() == "No guest can buy"


def test_a_refusal_keeps_what_was_typed(page, shop):
    before = live_texts(shop)
    page.keyboard.press("e")
    page.get_by_label("Wording").fill("NEW TEXT")
    assert "placeholder" in notice_after(page, "Enter")
    page.get_by_label("Wording").fill(FIVE)
    page.get_by_label("Anchor 1", exact=True).fill("payments/gateway.py#Gateway.chrage")
    assert 'Did you mean "Gateway.charge"' in notice_after(page, "Enter")
    assert (page.get_by_label("Wording").input_value(), live_texts(shop)) == (FIVE, before)


def test_a_page_without_its_token_or_its_server_stores_nothing(page, shop, serve, visit):
    page.evaluate("history.replaceState(null, '', '/?token=old' + location.hash)")
    assert notice_after(page, "c").startswith("Refused: open the link")
    serve.stop_all()
    assert notice_after(page, "c").startswith("The server does not answer")
    assert shop.verdicts()["claim.retries"] == ("content", "checked") and len(queue(page)) == 3
    assert all("Failed to load resource" in complaint for complaint in visit.complaints)
    visit.complaints.clear()


def test_history_leads_from_a_retired_wording_to_its_successor(shop, serve, visit):
    written, head = shop.git("rev-list", "--max-parents=0", "HEAD")[:7], shop.git("rev-parse", "HEAD")[:7]
    shop.memory.confirm("claim.retries", shop.memory.show("claim.retries").review_token)
    shop.memory.revise("claim.retries", FIVE)
    page = visit(serve(shop))
    page.get_by_role("searchbox").fill('"three times, two"')
    page.get_by_role("button", name="and 1 retired").click()
    open_claim(page, "claim.retries")
    assert texts(page, ".history b") == ["Written", "Confirmed", "Replaced by"]
    assert texts(page, ".history code") == [written, head, head]
    page.get_by_role("link", name=FIVE).click()
    assert texts(page, ".card h3, .history b") == [FIVE, "Written in place of"]


def test_offline_commands_are_quoted_for_any_words(repo, visit, write_page):
    repo.commit({"-dash.py": "def a():\n    return 1\n\n\ndef b():\n    return 2\n", "-flags.txt": "--fast\n"})
    quote = {"file": "-flags.txt", "quote": "--fast"}
    repo.apply(claim("-both", "Both count.", "-dash.py#a", "-dash.py#b", quote), claim("a'$b", "One.", "-dash.py#a"))
    repo.commit({"-dash.py": "def a():\n    return 7\n"})
    page = visit(write_page(repo), permissions=CLIPBOARD, fragment="#claim=-both")
    wording = '-n isn\'t "$HOME", `x` or \\n!'
    page.keyboard.press("e")
    page.get_by_label("Wording").fill(wording)
    assert run_copied(page, repo, "Enter") == [0]
    assert live_texts(repo)[wording] == ("fresh", "checked")
    open_claim(page, "a'$b")
    page.evaluate("() => { navigator.clipboard.writeText = undefined }")
    assert run_copied(page, repo, "c") == [0] and repo.memory.audit().passed
    page.keyboard.press("r")
    assert notice_after(page, "Enter") == "Give a reason."
    page.keyboard.type("--it's gone")
    assert run_copied(page, repo, "Enter") == [0]
    assert repo.memory.show("a'$b").reason == "--it's gone"


def job(number, tries=3, log="info"):
    padding = "".join(f"    step_{n}({log!r})\n    pause()\n" for n in range(30))
    return f"def job_{number}(message):\n{padding}    return post(message, tries={tries})\n"


@pytest.fixture
def jobs(repo):
    """The last one's number has changed. The others changed only in lines that their claims do not speak of."""
    repo.commit({f"job{n}.py": job(n) for n in range(4)})
    repo.apply(*(claim(f"c{n}", f"Job {n} will post a message with 3 tries.", f"job{n}.py#job_{n}") for n in range(4)))
    repo.commit({f"job{n}.py": job(n).replace("step_0(", "trace(") for n in range(3)} | {"job3.py": job(3, 8, "debug")})
    return repo


def test_ticked_claims_are_confirmed_together_each_as_it_was_shown(jobs, serve, visit):
    page = visit(serve(jobs))
    assert (queue(page)[0], texts(page, ".group h3")) == ("c3", ["Probably false1", "Probably still true3"])
    assert "3 became 8" in page.locator(".reason").inner_text().replace("`", "")
    page.keyboard.press("x")
    assert page.locator("#ticked button").count() == 0
    page.get_by_role("button", name="Tick these").click()
    jobs.edit("job1.py", "step_1(", "other(")
    said = notice_after(page, "b")
    assert said.startswith("Confirmed 2 claims.") and "Not stored (c1)" in said
    assert (queue(page), shown_id(page)) == (["c3", "c1"], "c1")
    assert notice_after(page, "u") == "Undone: Confirmed 2 claims."
    assert {freshness for freshness, _ in jobs.verdicts().values()} == {"content"}


def test_the_whole_diff_comes_on_request(jobs, serve, visit, write_page):
    for where in (serve(jobs), write_page(jobs)):
        page = visit(where)
        assert "tries" in texts(page, ".diff mark") and page.locator(".diff ins").count() < 31
        page.keyboard.press("d")
        page.get_by_role("button", name="Only what bears").wait_for()
        assert page.locator(".diff ins").count() == 31


def test_a_changed_dependency_queues_a_claim_whose_own_code_is_the_same(repo, serve, visit):
    repo.commit(
        {"limits.py": "TRIES = 3\n", "net.py": "from limits import TRIES\n\n\ndef tries():\n    return TRIES\n"}
    )
    repo.claim("c", "There are 3 tries.", "net.py#tries")
    repo.commit({"limits.py": "TRIES = 8\n"})
    page = visit(serve(repo))
    assert texts(page, ".card .verdict, .diff ins") == ["Suspect", "+TRIES = 8"]
    assert notice_after(page, "c") == "Confirmed c." and repo.memory.show("c").impact is None


def test_a_teams_conflict_is_settled_either_way(repo, serve, visit):
    repo.commit({"net.py": "TRIES = 3\n"})
    repo.claim("c", "Three tries.", "net.py#TRIES")
    assert repo.run("share").code == 0
    base = repo.commit()
    for name, wording in (("one", "It tries thrice."), ("two", "Three attempts are made.")):
        repo.git("switch", "-qc", name, base)
        repo.git("config", "user.name", f"Author {name}")
        repo.memory.revise("c", wording)
        repo.commit()
    repo.git("merge", "-q", "one")
    page = visit(serve(repo), fragment="#view=conflicts")
    assert sorted(texts(page, ".side small")) == ["Author one", "Author two"]
    assert notice_after(page, page.get_by_role("button", name="Keep both").click) == "Kept 2 claims."
    assert texts(page, ".nothing strong") == ["No conflicts"]
    notice_after(page, "u")
    notice_after(page, page.locator(".side", has_text="thrice").get_by_role("button", name="Keep this").click)
    assert list(live_texts(repo)) == ["It tries thrice."]
