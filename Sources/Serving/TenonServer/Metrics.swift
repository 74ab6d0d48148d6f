import Synchronization
import TenonSession

/// What the server has done, for Prometheus. No label holds a client's own text.
final class Metrics: Sendable {
    private static let families: [(name: String, type: String, help: String)] = [
        ("tenon_requests_total", "counter", "Requests, by route and status."),
        ("tenon_request_seconds", "histogram", "How long completions took."),
        ("tenon_tokens_total", "counter", "Tokens, by model and kind."),
        ("tenon_tool_calls_total", "counter", "Calls that agents made, by tool and outcome."),
        ("tenon_requests_active", "gauge", "Completions and MCP requests that run or wait."),
    ]
    private static let bounds: [Double] = [0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300, .infinity]

    /// Each series with its value, in the order that they first appeared.
    private let series = Mutex<[(name: String, value: Double)]>([])

    func recordRequest(route: String, status: Int) {
        add(1, to: "tenon_requests_total", ["route": route, "status": "\(status)"])
    }

    func recordCompletion(seconds: Double) {
        for bound in Self.bounds {
            add(
                seconds <= bound ? 1 : 0, to: "tenon_request_seconds_bucket",
                ["le": bound.isFinite ? "\(bound)" : "+Inf"])
        }
        add(seconds, to: "tenon_request_seconds_sum")
        add(1, to: "tenon_request_seconds_count")
    }

    func record(_ usage: LanguageModelSession.Usage, of model: String) {
        let counts: KeyValuePairs = [
            "prompt": usage.input.totalTokenCount, "cached": usage.input.cachedTokenCount,
            "generated": usage.output.totalTokenCount,
        ]
        for (kind, count) in counts { add(Double(count), to: "tenon_tokens_total", ["model": model, "kind": kind]) }
    }

    func recordCall(of tool: String, failed: Bool) {
        add(1, to: "tenon_tool_calls_total", ["tool": tool, "outcome": failed ? "failed" : "done"])
    }

    func page(activeRequests: Int) -> String {
        let all = series.withLock { $0 } + [("tenon_requests_active", Double(activeRequests))]
        return Self.families.flatMap { family in
            ["# HELP \(family.name) \(family.help)", "# TYPE \(family.name) \(family.type)"]
                + all.filter { $0.name.hasPrefix(family.name) }.map { "\($0.name) \($0.value)" }
        }
        .joined(separator: "\n") + "\n"
    }

    private func add(_ amount: Double, to family: String, _ labels: KeyValuePairs<String, String> = [:]) {
        let pairs = labels.map { key, value in
            let escaped = value.replacing("\\", with: "\\\\").replacing("\"", with: "\\\"").replacing("\n", with: "\\n")
            return "\(key)=\"\(escaped)\""
        }
        let name = family + (pairs.isEmpty ? "" : "{\(pairs.joined(separator: ","))}")
        series.withLock { series in
            guard let index = series.firstIndex(where: { $0.name == name }) else {
                return series.append((name, amount))
            }
            series[index].value += amount
        }
    }
}
