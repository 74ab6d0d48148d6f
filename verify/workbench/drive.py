"""Works on a plugin through the workbench in headless Chromium, with a scripted model on a loopback server."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

TENON = os.environ["TENON"]
MARKUP = "<img src=x onerror=alert(1)>"
BOOKING = {"goods": "137 oak boards", "address": {"street": "9 Quay Street", "town": "Oban"}, "day": "Wednesday"}
TABLE = "One delivery is booked:\n\n| Day | Goods | To |\n|---|---|---|\n| **Monday** | 4 pine beams | Mull |"
# For each question, the call that the model makes and the answer that it then gives.
SCRIPT = {
    "What is booked?": (("list_deliveries", {}), TABLE),
    "Book 137 oak boards for 9 Quay Street, Oban, on Wednesday.": (("book_delivery", BOOKING), "That is booked."),
    "Say something odd.": (None, f"{MARKUP} ![far](https://tenon.example/a.png) [near](javascript:alert(1))"),
}


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        question = next(message["content"] for message in reversed(messages) if message["role"] == "user")
        call, answer = SCRIPT.get(question, (None, ""))
        choice = {"delta": {"content": answer}, "finish_reason": "stop"}
        if call and messages[-1]["role"] == "user":
            function = {"name": call[0], "arguments": json.dumps(call[1])}
            calls = [{"index": 0, "id": f"call{len(messages)}", "function": function}]
            choice = {"delta": {"tool_calls": calls}, "finish_reason": "tool_calls"}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def press(page: Page, label: str, within: str = "#tools") -> None:
    page.locator(within).get_by_role("button", name=label, exact=True).last.click()


def call(page: Page, tool: str, **fields: str) -> None:
    page.select_option("#tool", tool)
    for name, text in fields.items():
        page.fill(f"[name='{name}']", text)
    press(page, "Call", "#form")


def ask(page: Page, question: str) -> None:
    expect(page.locator("#send")).to_have_text("Send")
    page.fill("#prompt", question)
    page.press("#prompt", "Enter")


def photograph(page: Page, name: str) -> None:
    for scheme in ["dark", "light"]:
        page.emulate_media(color_scheme=scheme)
        page.screenshot(path=f".build/workbench-{name}-{scheme}.png")


def edit_and_call(page: Page, source: Path) -> None:
    """A rebuild keeps the form. A change is previewed, approved, undone and saved."""
    for name, text in {"goods": "nails", "address.street": "1 Pier Road", "address.town": "Wick"}.items():
        page.fill(f"[name='{name}']", text)
    page.check("[name='phones:include']")
    press(page, "Add an item")
    page.fill("[name='phones.0']", "9007199254740993")
    text = source.read_text()
    source.write_text(text + "#error unfinished\n")
    expect(page.locator("#builds")).to_contain_text("unfinished")
    source.write_text(text.replace("Book a delivery.", "Book a delivery by van.").replace("Booked.", "It is booked."))
    expect(page.locator("#about")).to_have_text("Book a delivery by van.")
    expect(page.locator("[name='address.town']")).to_have_value("Wick")

    runs = page.locator("#runs")
    call(page, "book_delivery")
    expect(runs.locator(".added")).to_have_text("+Friday: nails to 1 Pier Road, Wick")
    expect(runs).to_contain_text('"phones": [9007199254740993]')
    photograph(page, "approval")
    press(page, "Approve")
    expect(runs).to_contain_text("It is booked.")
    call(page, "list_deliveries")
    expect(runs).to_contain_text("Wick")
    page.select_option("#tool", "book_delivery")
    press(page, "Undo")
    expect(runs).to_contain_text("Undone. The delivery is off.")
    press(page, "Save as a case")
    expect(runs).to_contain_text("Saved to")
    call(page, "list_deliveries")
    expect(runs.locator(".output")).to_have_count(2)
    expect(runs.locator(".output").first).not_to_contain_text("Wick")


def wait_and_cancel(page: Page) -> None:
    """A slow call's result stays with its tool, a nullable string is plain text, and text stays text."""
    runs = page.locator("#runs")
    call(page, "track_van", van="slow")
    expect(runs).to_contain_text("On the road")
    page.select_option("#tool", "list_deliveries")
    page.wait_for_timeout(5000)
    expect(runs).not_to_contain_text("Found")
    page.select_option("#tool", "track_van")
    expect(runs).to_contain_text("Found slow")
    call(page, "track_van")
    press(page, "Cancel")
    expect(runs).to_contain_text("Cancelled.")
    call(page, "track_van", van=MARKUP)
    expect(runs).to_contain_text(f"Found {MARKUP}")
    page.check("[name='van:null']")
    call(page, "track_van")
    expect(runs).to_contain_text('{"van": null}')
    press(page, "Log", "#tabs")
    expect(page.locator("#log-pane")).to_contain_text(f"Looking for {MARKUP}")
    press(page, "Tests", "#tabs")
    press(page, "Run the checks")
    expect(page.locator("#summary")).to_contain_text("(seed 1)", timeout=300_000)
    expect(page.locator("#findings .failed")).to_have_count(0)
    photograph(page, "tests")
    press(page, "Call", "#tabs")


def chat(page: Page) -> None:
    listing, booking, oddity = SCRIPT
    turns = page.locator("#turns")
    ask(page, oddity)
    expect(turns).to_contain_text(MARKUP)
    expect(page.locator("img, a[href^=javascript]")).to_have_count(0)
    press(page, "New chat", "#chat")
    ask(page, listing)
    expect(turns.locator("td strong")).to_have_text("Monday")
    expect(page.locator("#send")).to_have_text("Send")
    page.reload()
    expect(turns.locator("td strong")).to_have_text("Monday")
    page.select_option("#tool", "book_delivery")
    ask(page, booking)
    expect(turns.locator(".added")).to_contain_text("137 oak boards")
    photograph(page, "chat")
    press(page, "Approve", "#chat")
    expect(turns).to_contain_text("Change made: book_delivery")
    turns.locator(".timeline summary").nth(1).click()
    expect(turns.locator(".event.tool").last).to_contain_text("It is booked.")
    press(page, "Undo", "#chat")
    expect(turns).to_contain_text("Undone.")
    photograph(page, "timeline")
    page.set_viewport_size({"width": 390, "height": 780})
    for side in ["Chat", "Tools"]:
        press(page, side, "#sides")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page scrolls sideways."
        photograph(page, f"phone-{side.lower()}")


def drive(link: str, source: Path) -> None:
    base = link.partition("#")[0]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 760}, device_scale_factor=1.5)
        expect.set_options(timeout=60_000)
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(base)
        expect(page.locator("#notice")).to_be_visible()
        call(page, "book_delivery")
        expect(page.locator("#runs")).to_contain_text("was not run")
        page.goto(link)
        expect(page.locator("#test")).to_be_enabled()
        edit_and_call(page, source)
        wait_and_cancel(page)
        chat(page)
        assert not faults, faults


with tempfile.TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
    threading.Thread(target=model.serve_forever, daemon=True).start()
    os.environ["TENON_HOME"] = f"{folder}/home"
    project = Path(folder, "deliveries")
    subprocess.run([TENON, "new", project, "--language", "c"], check=True, stdout=subprocess.DEVNULL)
    shutil.copy(Path(__file__).with_name("plugin.c"), project)
    (project / "cases.jsonl").unlink()
    endpoint = f"http://127.0.0.1:{model.server_port}"
    command = [TENON, "serve", "--port", "0", "--plugin", project, "--model", "scripted", "--endpoint", endpoint]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.split()[1] for line in server.stderr if line.startswith("Workbench: "))
            threading.Thread(target=server.stderr.read, daemon=True).start()
            drive(link, project / "plugin.c")
        finally:
            server.terminate()
    report = subprocess.check_output([TENON, "test", project, "--check", "cases"], text=True)
    assert "1 of 1 case in cases.jsonl held." in report, report
print("ok: the workbench")
