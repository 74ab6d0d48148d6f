import Foundation
import TestSupport
import Testing

@Suite struct CompatibilityTests {
    @Test func codeForFoundationModelsCompiles() async throws {
        let outcome = try await ChildProcess([
            Repository.root.appending(path: "Tests/link-swift.sh").path, Repository.products.path, "", "-typecheck",
            "-parse-as-library", "-diagnostic-style=llvm", Repository.fixture("FoundationModelsClient.swift").path,
        ]).outcome()
        #expect(outcome.status == 0, "\(outcome.errors)")
    }
}
