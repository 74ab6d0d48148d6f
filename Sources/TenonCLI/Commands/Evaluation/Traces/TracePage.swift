import TenonEvaluations
import TenonJSON
import TenonSession

/// A timeline as one HTML file. It has no script and loads nothing, and its policy forbids both.
struct TracePage {
    let timeline: Timeline
    let title: String

    var html: String {
        let length = max(timeline.length, 1e-6)
        let page: Markup = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width">
            <title>\(title)</title>
            <style>\(Self.style)</style>
            <h1>\(title)</h1>
            <p>\(timeline.summary). Open a row for its details.</p>
            \(timeline.events.map { row($0, length: length) })
            </html>
            """
        return page.source
    }

    private func row(_ event: Trace.Event, length: Double) -> Markup {
        func percent(_ time: Duration) -> String { (time.seconds / length * 100).fixed(2) }
        let miss: [Markup] = event.cacheMiss.map { ["<strong>\($0)</strong>"] } ?? []
        let notes: [Markup] = timeline.notes(on: event).map { "<small>\($0)</small>" }
        let details: [Markup] = (event.details.object ?? [:]).map { key, value in
            "<dt>\(key.replacing("_", with: " "))</dt><dd>\(value.string ?? value.description)</dd>"
        }
        return """
            <details class="\(event.kind.rawValue)"><summary>
            <span>\(event.start.seconds.fixed(2)) s</span><span>\(event.took)</span>
            <span class="track"><i style="left: \(percent(event.start))%; width: \(percent(event.duration))%"></i></span>
            <b>\(event.kind.rawValue)</b><span>\(event.headline)\(notes)\(miss)</span>
            </summary><dl>\(details)</dl></details>
            """
    }

    private static let style: Markup = """
        :root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
        body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
        details { border-top: 1px solid #8884; }
        summary { display: grid; grid-template-columns: 5rem 5rem 1fr 4.5rem 2fr; gap: .75rem; padding: .4rem 0; }
        summary:hover { background: #8882; cursor: pointer; }
        summary > :nth-child(-n+2) { text-align: right; font-variant-numeric: tabular-nums; }
        .request { --hue: #3b7dd8; } .tool { --hue: #2e9960; } .profile { --hue: #9463d6; } .guard { --hue: #d64545; }
        .track { position: relative; height: .9rem; margin-top: .3rem; background: #8882; }
        i { position: absolute; height: 100%; min-width: 2px; background: var(--hue); }
        b { color: var(--hue); }
        small { display: block; font-size: inherit; opacity: .8; }
        strong { display: block; color: #c26a00; }
        dl { display: grid; grid-template-columns: 10.75rem 1fr; gap: .25rem .75rem; margin: .25rem 0 1rem; }
        dt { text-align: right; opacity: .7; }
        dd { margin: 0; max-height: 30rem; overflow: auto; white-space: pre-wrap; font-family: monospace; }
        """
}

/// HTML in which only literals are markup: every string that is interpolated is escaped.
private struct Markup: ExpressibleByStringInterpolation, StringInterpolationProtocol {
    private(set) var source: String = ""

    init(stringLiteral literal: String) { source = literal }
    init(stringInterpolation: Markup) { self = stringInterpolation }
    init(literalCapacity: Int, interpolationCount: Int) {}

    mutating func appendLiteral(_ literal: String) { source += literal }
    mutating func appendInterpolation(_ markup: Markup) { source += markup.source }
    mutating func appendInterpolation(_ parts: [Markup]) { source += parts.map(\.source).joined(separator: "\n") }

    mutating func appendInterpolation(_ text: String) {
        for scalar in text.unicodeScalars {
            switch scalar {
            case "<", ">", "&", "\"", "'": source += "&#\(scalar.value);"
            default: source.unicodeScalars.append(scalar)
            }
        }
    }
}
