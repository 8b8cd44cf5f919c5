"""The real command in real Chromium. Set SCREENSHOTS to a folder to keep a picture of each view."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"
CONTEXT = """\
version: 2
threads:
  billing-rewrite: include   # until March
  search-latency: reference
  incident-log: include
  old-mailer: off
files:
  RULES.md: include
"""
FILES = {
    "context.yaml": CONTEXT,
    "threads/billing-rewrite.md": "---\nsummary: Moving invoices to the new ledger\n---\n"
    + "".join(f"- Table {number} is migrated and checked against the old totals.\n" for number in range(300)),
    "threads/search-latency/index.md": "# Search\n\nQueries slow down after each reindex.\n" + "Cold cache. " * 600,
    "threads/incident-log.md": "".join(f"Night {number}: the queue drained on time.\n" for number in range(2000)),
    "threads/old-mailer.md": "Retired in spring; kept for the bounce rules.\n",
    "RULES.md": "Never push on Fridays.\n",
}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def work(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "work" / name).write_text(text)
    return tmp_path / "work"


@pytest.fixture
def page(browser, work):
    """Fails the test if the page throws, or asks anything of another origin."""
    command = [sys.executable, "-m", "stillroom", "ui", "--port", "0"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, faults = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0], []
            with browser.new_context(base_url=url, viewport={"width": 1160, "height": 820}) as context:
                page = context.new_page()
                page.on("pageerror", lambda error: faults.append(error))
                page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
                page.on("console", lambda note: "Content Security" in note.text and faults.append(note.text))
                yield page
            assert not faults
        finally:
            server.terminate()


def tier(page, key, label):
    return page.get_by_role("radiogroup", name=key).get_by_label(label, exact=True)


def distil_some(engine):
    for size in (300, 900, 1500):
        engine.distill("".join(f"step {number} finished in {number % 7} ms\n" for number in range(size)))
    view = engine.distill("\n".join(f"Walk {n} follows the river past the mill." for n in range(400)), tool="web_fetch")
    engine.recall(view.ref, lines="100-200")
    return engine.store.statistics


def test_tiers_change_by_keyboard_and_by_mouse(page, work):
    page.goto("/")
    expect(page.get_by_text("over budget: demoted to reference")).to_be_visible()
    tier(page, "old-mailer", "Off").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#injected")).to_contain_text("### old-mailer")
    expect(tier(page, "old-mailer", "On")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] pre")).to_contain_text("bounce rules")
    before = page.locator("#budget").inner_text()
    tier(page, "billing-rewrite", "Ref").click()
    expect(page.locator("#budget")).not_to_have_text(before)
    expected = CONTEXT.replace("mailer: off", "mailer: include").replace("rewrite: include", "rewrite: reference")
    assert (work / "context.yaml").read_text() == expected


def test_a_change_that_fails_is_reported_and_undone(page, work):
    page.goto("/")
    expect(tier(page, "old-mailer", "Off")).to_be_checked()
    (work / "context.yaml").write_text("threads:\n\tbroken")
    tier(page, "old-mailer", "On").click()
    expect(page.get_by_role("alert")).to_contain_text("context.yaml:2:1")
    expect(tier(page, "old-mailer", "Off")).to_be_checked()


def test_savings_are_charted(page, engine):
    page.goto("/#savings")
    expect(page.get_by_text("Nothing has been distilled yet")).to_be_visible()
    statistics = distil_some(engine)
    page.reload()
    expect(page.locator("#totals dd").first).to_have_text(f"{statistics.total().saved:,}")
    expect(page.locator("#rules tr")).to_have_count(len(statistics.by("rule")))
    raw, sent = (page.locator(f"#days li:last-child .{part}").bounding_box()["height"] for part in ("raw", "sent"))
    assert sent / raw == pytest.approx(statistics.total().tokens_out / statistics.total().tokens_in, abs=0.02)


def test_the_playground_follows_the_policy_and_locates_errors(page):
    page.goto("/#playground")
    expect(page.locator(".kept", has_text="AUDIT")).to_contain_text("pinned · policy line 7")
    page.get_by_role("button", name="Show 168 more dropped").press("Enter")
    expect(page.locator(".dropped", has_text="unit_170.c")).to_contain_text("policy line 8")
    editor = page.locator("[name=policy]")
    editor.fill(editor.input_value().replace("- pin:", "- drop:"))
    expect(page.locator(".dropped", has_text="AUDIT")).to_be_visible()
    page.get_by_label("What the model gets").check()
    expect(page.locator("#view")).to_contain_text("exit code 1")
    editor.fill(editor.input_value().replace("weight:", "wieght:"))
    expect(page.locator("#trial-problems")).to_contain_text("did you mean 'weight'?")
    page.get_by_role("button", name="Line 9").first.click()
    assert "wieght" in editor.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)")


def test_users_text_stays_text(page, work):
    (work / "threads/<b>name.md").write_text(MARKUP)
    (work / "context.yaml").write_text(f"threads:\n  <b>name: include\n  x: {MARKUP}\n")
    page.goto("/")
    expect(page.locator(".preview").first).to_have_text(MARKUP)
    expect(page.locator("#memory-problems")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Playground").click()
    page.locator("[name=output]").fill(f"{MARKUP}\n" * 400)
    expect(page.locator("#lines code").first).to_have_text(MARKUP)
    assert page.locator("main b, main img").count() == 0 and page.title() == "Stillroom"


def test_every_view_in_light_dark_and_narrow(page, engine, tmp_path):
    distil_some(engine)
    folder, backgrounds = Path(os.environ.get("SCREENSHOTS", tmp_path)), set()
    for view, drawn in {"memory": ".entries", "savings": "#rules tr", "playground": ".kept"}.items():
        page.goto(f"/#{view}")
        expect(page.locator(drawn).first).to_be_visible()
        for scheme, width in (("light", 1160), ("dark", 1160), ("light", 390)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 700})
            page.screenshot(path=folder / f"{view}-{scheme}-{width}.png", full_page=True)
            backgrounds.add(page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor"))
            assert page.locator("html").evaluate("root => root.scrollWidth") <= width
    assert len(backgrounds) == 2
