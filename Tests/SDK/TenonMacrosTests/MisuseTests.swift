import Foundation
import TestSupport
import Testing

/// Runs the real compiler over misused macros, as their user would.
struct MisuseTests {
    /// One line of source each, and the advice that its error must give.
    private static let misuses: [(source: String, advice: String)] = [
        ("@Generable final class A { var x: Int = 0 }", "declare this as a struct or an enum"),
        ("@Generable enum B {}", "needs at least one case"),
        ("@Generable struct C { var count = 1 }", "write it out, as in 'var count: Int'"),
        ("@Generable struct D { var table: [String: Int] }", "use a @Generable struct, or an array of them"),
        ("@Generable struct E { var pair: (Int, Int)? }", "use a @Generable struct, or an array of them"),
        ("@Generable enum F { case shape(type: String) }", "rename this label"),
        ("struct G { @Guide(description: \"x\") var x: Int }", "add @Generable to the enclosing struct"),
        ("@Generable struct H { @Guide(description: \"x\") let x: Int = 1 }", "put @Guide on a stored property"),
        ("@Generable struct I { @Guide(description: \"x\") var x: Int { 1 } }", "put @Guide on a stored property"),
        ("struct J { @SessionPropertyEntry var x: Int = 1 }", "in an extension of SessionPropertyValues"),
        ("extension SessionPropertyValues { @SessionPropertyEntry var k: Int }", "give 'k' a default value"),
        ("struct L { #exportPlugin(\"l\", tools: []) }", "at the top level of a file"),
        // A macro cannot see types, so these two are left to the type checker.
        ("struct Plain {}; @Generable struct M { var plain: Plain }", "conform to 'Generable'"),
        ("@Generable struct N { @Guide(.range(1...2)) var name: String }", "cannot convert value of type 'String"),
    ]

    @Test func eachMisuseGetsAnErrorThatSaysWhatToDo() async throws {
        let errors = try await errors(in: Self.misuses.map(\.source))
        for (line, misuse) in Self.misuses.enumerated() {
            #expect(errors[line, default: []].contains { $0.contains(misuse.advice) }, "\(misuse.source): \(errors)")
        }
    }

    @Test func properUseCompiles() async throws {
        let errors = try await errors(in: [
            "@Generable struct A { @Guide(.range(1...2)) var count: Int; var kind: B? }",
            "@Generable enum B { case one, many(count: Int) }",
            "extension SessionPropertyValues { @SessionPropertyEntry var k: Int? }", "#exportPlugin(\"p\", tools: [])",
        ])
        #expect(errors == [:])
    }

    /// The compiler's errors, by the index of the line that each is about.
    private func errors(in lines: [String]) async throws -> [Int: [String]] {
        let scratch = try ScratchFolder()
        let file = try scratch.write((lines + ["import TenonSDK"]).joined(separator: "\n"), to: "Subject.swift")
        let outcome = try await ChildProcess([
            Repository.root.appending(path: "Tests/link-swift.sh").path, Repository.products.path, "", "-typecheck",
            "-parse-as-library", "-diagnostic-style=llvm", file.path,
        ]).outcome()
        var errors: [Int: [String]] = [:]
        // An error inside an expansion is followed by a note that gives the line in the file.
        var unplaced: [String] = []
        for line in outcome.errors.split(separator: "\n") {
            if let match = line.firstMatch(of: /:\d+:\d+: error: (.*)/) { unplaced.append(String(match.1)) }
            guard let number = line.firstMatch(of: /Subject\.swift:(\d+):/).flatMap({ Int($0.1) }), !unplaced.isEmpty
            else { continue }
            errors[number - 1, default: []] += unplaced
            unplaced = []
        }
        try #require((outcome.status == 0) == errors.isEmpty, "\(outcome.errors)")
        return errors
    }
}
