"""The offline copy follows the server, in whatever order pages load and the worker downloads."""

import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support import aswritten, edit, write_files

RULE = "de/pond/rules/tongue_hits.html"
# Stands in for a busy phone: the page's `load` handlers run only when the test calls `finishLoading()`.
SLOW_TO_LOAD = """
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const handlers = [];
  const add = addEventListener;
  window.addEventListener = (type, ...rest) => type === "load" ? handlers.push(rest[0]) : add(type, ...rest);
  window.finishLoading = () => void setTimeout(() => handlers.forEach((handler) => handler()));
}"""
KEEPS_THE_WORKER_BUSY = """
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const ask = () => fetch("tongue_hits.html").then(ask, ask);
  for (let each = 0; each < 8; each++) ask();
}"""
NOTES_STATES = """
window.states = [];
new MutationObserver(() => {
  const { state } = document.querySelector(".offline").dataset;
  if (state !== states.at(-1)) states.push(state);
}).observe(document, { subtree: true, attributeFilter: ["data-state"] });"""
SIZE_OF_PICTURE = """async (address) => {
  const { width, height } = await createImageBitmap(await (await fetch(address)).blob());
  return `${width}x${height}`;
}"""


@pytest.fixture(scope="module")
def second_build(built_pond, tmp_path_factory):
    """A site in which a tongue hits on 8, and no longer on 7."""
    root = shutil.copytree(built_pond, tmp_path_factory.mktemp("second") / "pond")
    edit(root / "rules/pond/limits.py", "7", "8")
    edit(root / "specs/pond/examples/pond.toml", "roll = 7", "roll = 8")
    assert aswritten("site", cwd=root).code == 0
    return root / "build/site"


@pytest.fixture
def phone(site, tmp_path, visit, serve):
    """A phone that has visited the site once, and the host that serves it."""
    folder = shutil.copytree(site, tmp_path / "site")

    def open_tab(address, script=""):
        page = context.new_page()
        page.add_init_script(script)
        # The page may reload itself at any time after this.
        page.goto(f"{server}/site/{address}", wait_until="commit")
        return page

    def publish(build):
        shutil.rmtree(folder)
        shutil.copytree(build, folder)

    phone = SimpleNamespace(reception=True, open=open_tab, publish=publish)
    with serve(tmp_path, lambda: phone.reception) as server:
        first = visit(f"{server}/site/en/index.html", service_workers="allow")
        expect(first.locator(".offline")).to_have_text("Ready for use without reception.")
        context = first.context
        first.close()
        yield phone


@pytest.fixture
def other_site(tmp_path):
    return write_files(tmp_path / "other", {RULE: "<h1>Something else</h1>"})


def expect_roll_needed(page, roll):
    """Each build has one worked example, with the least roll that hits."""
    expect(page.locator(f"a[href*='roll={roll}&']").first).to_be_attached()


def test_offline_after_one_visit_then_a_new_build(phone, second_build, other_site):
    phone.reception = False
    expect(phone.open("manual/index.html").locator("h1")).to_contain_text("Notes for the club")
    page = phone.open("de/")
    page.wait_for_load_state()
    page.locator("[name=q]").fill("Zunge")
    page.get_by_role("link", name="Tongue hits").click()
    page.locator("[name=roll]").fill("7")
    expect(page.locator(".ruling .result")).to_have_text("Ja")
    old_link = RULE + page.evaluate("location.hash")

    phone.publish(second_build)
    phone.reception = True
    page = phone.open(old_link)
    expect(page.locator(".ruling .result")).to_have_text("Nein")
    expect(page.locator(".link-notices")).to_contain_text("Diese Regel wurde geändert")

    phone.reception = False
    expect_roll_needed(phone.open(RULE), 8)

    phone.publish(other_site)
    phone.reception = True
    expect(phone.open(RULE).locator("h1")).to_have_text("Something else")


def test_a_slow_page_reloads_though_the_copy_changed_before_it_had_loaded(phone, second_build):
    slow = phone.open(RULE, SLOW_TO_LOAD)
    expect_roll_needed(slow, 7)
    slow.wait_for_load_state()
    phone.publish(second_build)
    expect_roll_needed(phone.open(RULE), 8)
    slow.evaluate("finishLoading()")
    expect_roll_needed(slow, 8)


def test_a_slow_page_gives_way_though_another_has_already_removed_the_copy(phone, other_site):
    slow = phone.open(RULE, SLOW_TO_LOAD)
    slow.wait_for_load_state()
    phone.publish(other_site)
    expect(phone.open(RULE).locator("h1")).to_have_text("Something else")
    slow.evaluate("finishLoading()")
    expect(slow.locator("h1")).to_have_text("Something else")


def test_a_page_gives_way_whose_script_is_asked_for_after_the_copy_was_removed(phone, other_site):
    slow = phone.open(RULE, SLOW_TO_LOAD)
    slow.wait_for_load_state()
    phone.publish(other_site)
    expect(phone.open(RULE).locator("h1")).to_have_text("Something else")
    slow.evaluate("document.head.append(Object.assign(document.createElement('script'), {src: 'late.js'}))")
    expect(slow.locator("h1")).to_have_text("Something else")


def test_requests_do_not_hold_up_a_new_build(phone, second_build):
    phone.publish(second_build)
    expect_roll_needed(phone.open(RULE, KEEPS_THE_WORKER_BUSY), 8)


def test_a_page_in_use_offers_to_reload(phone, second_build):
    page = phone.open(RULE, SLOW_TO_LOAD)
    page.wait_for_load_state()
    phone.publish(second_build)
    page.locator("h1").click()
    page.evaluate("finishLoading()")
    page.locator(".toasts button").click()
    expect_roll_needed(page, 8)


@pytest.mark.slow
def test_files_missing_during_an_update_leave_the_copy_whole(phone, second_build, site, tmp_path):
    packs = (each.relative_to(second_build) for each in second_build.glob("offline/*"))
    new_pack = min(each for each in packs if not (site / each).exists())
    for number, missing in enumerate(
        [[new_pack], ["offline/build.json"], ["offline/build.json", "worker.js"]]
    ):
        half = shutil.copytree(second_build, tmp_path / f"half{number}")
        for name in missing:
            (half / name).unlink()
        phone.publish(half)
        expect(phone.open("en/index.html").locator(".offline")).to_contain_text("has not fully arrived")
    phone.reception = False
    expect_roll_needed(phone.open(RULE), 7)


def test_the_copy_of_a_site_that_is_gone_stays_until_the_reader_removes_it(phone, tmp_path):
    phone.publish(write_files(tmp_path / "empty", {"CNAME": ""}))
    page = phone.open("en/index.html")
    expect(page.locator(".offline")).to_contain_text("no longer on its server")
    page.get_by_role("button", name="Remove the copy").click()
    expect(page.locator("body")).to_contain_text("404")


def test_a_first_visit_says_that_it_saves_that_it_failed_and_that_it_is_ready(site, tmp_path, visit, serve):
    folder = shutil.copytree(site, tmp_path / "site")
    icon = (folder / "assets/icon-512.png").rename(tmp_path / "aside")
    with serve(folder) as server:
        page = visit("data:,", service_workers="allow")
        page.add_init_script(NOTES_STATES)
        page.goto(f"{server}/en/index.html")
        expect(page.locator(".offline")).to_contain_text("Not saved")
        icon.rename(folder / "assets/icon-512.png")
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.locator(".offline")).to_have_text("Ready for use without reception.")
        assert page.evaluate("states") == ["saving", "unsaved", "saving", "ready"]

        devtools = page.context.new_cdp_session(page)
        manifest = devtools.send("Page.getAppManifest")
        assert not manifest["errors"]
        assert manifest["manifest"]["startUrl"] == f"{server}/index.html"
        assert manifest["manifest"]["name"] == page.title()
        for each in manifest["manifest"]["icons"]:
            assert page.evaluate(SIZE_OF_PICTURE, each["url"]) == each["sizes"]
