extension PluginHarness.Report {
    /// The report as the JUnit XML that CI systems read. An untested tool counts as skipped.
    public var junit: String {
        let skipped = count(of: .skipped) + count(of: .untested)
        let totals = #"tests="\#(findings.count)" failures="\#(count(of: .failed))" errors="0""#
        let lines: [String] = [
            #"<?xml version="1.0" encoding="UTF-8"?>"#, "<testsuites \(totals)>",
            #"  <testsuite name="\#(plugin.xml)" \#(totals) skipped="\#(skipped)">"#,
            #"    <properties><property name="seed" value="\#(seed)"/></properties>"#,
        ]
        return (lines + findings.map(testCase) + ["  </testsuite>", "</testsuites>", ""]).joined(separator: "\n")
    }

    private func testCase(_ finding: PluginHarness.Finding) -> String {
        let name = finding.check.name + (finding.tool.map { " \($0)" } ?? "")
        let message = finding.message.xml
        let body: String =
            switch finding.verdict {
            case .failed: #"<failure message="\#(message)">\#(finding.details.xml)</failure>"#
            case .skipped, .untested: #"<skipped message="\#(finding.verdict.rawValue): \#(message)"/>"#
            case .passed, .warning: "<system-out>\(finding.verdict.rawValue): \(message)</system-out>"
            }
        return #"    <testcase classname="\#(plugin.xml)" name="\#(name.xml)" time="\#(finding.seconds)">"#
            + "\(body)</testcase>"
    }
}

extension String {
    /// The text for an attribute or an element. XML has no way to write most control characters.
    fileprivate var xml: String {
        unicodeScalars.map { scalar in
            switch scalar {
            case "&", "<", ">", "\"", "\n", "\t": "&#\(scalar.value);"
            case ..<" ", "\u{FFFE}", "\u{FFFF}": "\u{FFFD}"
            default: String(scalar)
            }
        }
        .joined()
    }
}
