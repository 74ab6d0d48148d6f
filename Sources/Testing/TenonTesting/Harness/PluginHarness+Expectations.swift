@_exported public import TenonHarness
@_exported public import TenonPlugins
public import Testing

extension PluginHarness {
    /// Runs checks as part of a test, and records an issue for each one that fails.
    ///
    /// ```swift
    /// @Test(arguments: PluginHarness.Check.allCases)
    /// func calculatorPasses(check: PluginHarness.Check) async throws {
    ///     try await PluginHarness("calculator").expectToPass(check)
    /// }
    /// ```
    ///
    /// A warning or an untested tool is recorded as a warning, which does not fail the test.
    ///
    /// - Parameters:
    ///   - checks: The checks to run, or none for those that the harness has.
    ///   - sourceLocation: Where the issues are said to be.
    /// - Returns: All findings, passed ones included.
    @discardableResult
    public func expectToPass(_ checks: Check..., sourceLocation: SourceLocation = #_sourceLocation) async throws
        -> Report
    {
        var harness = self
        if !checks.isEmpty { harness.checks = checks }
        return try await harness.run { finding in
            guard ![.passed, .skipped].contains(finding.verdict) else { return }
            let subject = [plugin, finding.check.name, finding.tool].compactMap(\.self).joined(separator: ", ")
            Issue.record(
                "\(subject): \(finding.details)", severity: finding.verdict == .failed ? .error : .warning,
                sourceLocation: sourceLocation)
        }
    }
}
