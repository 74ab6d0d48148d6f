#!/bin/sh
# Opens a trace's page in Chromium, and checks that a tool's HTML is text there. SCREENSHOT names a picture to keep.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$TENON" trace Tests/EndToEndTests/Fixtures/trace-1.json --html | sed 's/<details class="tool"/& open/' >"$work/page.html"
browse() {
    # Chromium's own sandbox cannot start as root.
    [ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
    chromium --headless --disable-gpu --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --user-data-dir="$work/profile" --window-size=1200,600 "$@" "file://$work/page.html" 2>/dev/null
}
browse --dump-dom >"$work/dom.html"
[ -z "${SCREENSHOT:-}" ] || browse --screenshot="$SCREENSHOT"
"$PYTHON" - "$work/dom.html" <<'CHECK'
import sys
from html.parser import HTMLParser

tags, texts = set(), []
parser = HTMLParser()
parser.handle_starttag = lambda tag, attributes: tags.add(tag)
parser.handle_data = texts.append
parser.feed(open(sys.argv[1]).read())
assert "details" in tags and not tags & {"script", "img"}, tags
assert any("</dd><script>document.title = 1</script><img src=x>" in text for text in texts)
assert any(text.startswith("cache miss: the instructions changed") for text in texts)
print("ok: the page names the cache miss, and the tool's HTML is text")
CHECK
