"""Uses the workbench by keyboard in headless Chromium, and leaves screenshots in .build/."""

import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from served import served

MARKUP = "<img src=x onerror=alert(1)>"


def write_manifest(path: Path, *tools: str) -> None:
    entries = [
        {
            "name": name,
            "description": "Repeat a text.",
            "arguments": ["%s", "{text}"],
            "parameters": [{"name": "text", "type": "string"}],
        }
        for name in tools
    ]
    path.write_text(json.dumps({"name": "parrot", "command": "printf", "tools": entries}))


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    Path(folder, "order.txt").write_text("137 oak boards at 46 euros each\n")
    manifest = Path(folder, "parrot.json")
    write_manifest(manifest, "repeat")
    flags = ["--plugin", "calculator", "--plugin", "files", "--config", f"files.root={folder}"]
    with served(*flags, "--plugin", str(manifest), "--allow-run", "printf") as (url, _):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 560})
        faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.goto(url)

        def call(tool: str, value: str, output: str) -> None:
            page.select_option("#tool", tool)
            page.locator("#fields :is(input, textarea)").first.focus()
            page.keyboard.type(value)
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            expect(page.locator("#output")).to_contain_text(output)

        write_manifest(manifest, "repeat", "echo")
        call("echo", MARKUP, MARKUP)
        call("calculate", "2^64", str(2**64))
        page.locator("#ask :is(input, textarea)").focus()
        page.keyboard.type("What does the order in order.txt cost?\n")
        expect(page.locator("#log")).to_contain_text("6302", timeout=120_000)
        expect(page.locator("#send")).to_have_text("Send", timeout=60_000)
        for scheme in ["light", "dark"]:
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=f".build/workbench-{scheme}.png")
        assert not faults, faults
print("ok: the workbench")
