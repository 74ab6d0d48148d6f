import Foundation
import TenonJSON
import TenonSupport
import TenonTemplate
import TestSupport
import Testing

private let python = ProcessInfo.processInfo.environment["PYTHON"] ?? ""

@Suite(.enabled(if: Repository.hasSharedData && !python.isEmpty, "Needs ../shared, and PYTHON set to one with Jinja2."))
struct JinjaAgreementTests {
    @Test func realTemplatesRenderByteForByteAsInJinja2() async throws {
        let folder = Repository.shared.appending(path: "reference/templates")
        let jinja = try await ChildProcess([python, Repository.fixture("jinja_cases.py").path, folder.path, "100"])
            .outcome()
        try #require(jinja.status == 0, "\(jinja.errors)")
        let cases = try jinja.output.split(separator: "\n").map { try JSON(parsing: String($0)) }
        try #require(!cases.isEmpty)

        for (name, cases) in Dictionary(grouping: cases, by: { $0["template"]?.string ?? "" }) {
            let template = try Template(TextFile(folder.appending(path: name)).text)
            #expect(cases.count { $0["output"]?.string != nil } > cases.count / 4, "\(name) mostly refuses")
            for (seed, example) in cases.enumerated() {
                let variables = try #require(example["variables"]?.object).map { ($0.key, Value(data: $0.value)) }
                let date = Date(timeIntervalSince1970: try #require(example["seconds"]?.double))
                let output = try? template.render(Dictionary(uniqueKeysWithValues: variables), date: date)
                try #require(output.map { JSON.string($0.string) } ?? .null == example["output"], "\(name), \(seed)")
            }
        }
    }
}
