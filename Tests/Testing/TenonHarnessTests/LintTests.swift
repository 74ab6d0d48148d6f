import TenonHarness
import TenonJSON
import Testing

struct LintTests {
    private func lint(_ schema: JSON, description: String = "Do some work.") async throws -> PluginHarness.Finding {
        let tool: JSON = ["name": "work", "description": .string(description), "parameters": schema]
        return try await PluginHarness(manifest: ["name": "linted", "tools": [tool]], checks: [.lint]).finding()
    }

    @Test func aSchemaThatNothingSatisfiesFails() async throws {
        let finding = try await lint([
            "type": "object", "required": ["count"],
            "properties": ["count": ["type": "integer", "minimum": 5, "maximum": 1]],
        ])
        #expect(finding.verdict == .failed)
        #expect(finding.message.contains("No model can call it"))
    }

    @Test func whatWouldConfuseAModelGetsAWarning() async throws {
        let finding = try await lint(
            [
                "type": "object", "required": ["cuont"],
                "properties": [
                    "anything": [:], "q": ["type": "string"], "count": ["type": "integer", "minimum": 1, "default": 0],
                    "ports": ["type": "array", "items": ["type": "string"], "uniqueItems": true],
                ],
            ], description: "Work")
        #expect(finding.verdict == .warning)
        for words in [
            "no description", "Did you mean 'count'?", "'anything' has no type", "what 'q' means",
            "The default of 'count' must be at least 1", "ports",
        ] {
            #expect(finding.message.contains(words), "\(finding)")
        }
    }

    @Test func theCostInThePromptIsGiven() async throws {
        let short = try await lint(["type": "object"])
        #expect(short.verdict == .passed)
        #expect(short.message.contains("82 bytes"))
        let long = try await lint(["type": "object"], description: String(repeating: "Do some work. ", count: 150))
        #expect(long.verdict == .warning)
    }

    @Test func slipsInAManifestAreNamed() async throws {
        let manifest: JSON = [
            "name": "slips", "config": ["root": ["default": "."]], "permissions": ["read": ["{roots}"]],
            "tools": [["name": "work", "paramters": [:]]],
        ]
        let finding = try await PluginHarness(manifest: manifest, checks: [.manifest]).finding()
        #expect(finding.verdict == .failed)
        #expect(finding.message.contains("Did you mean 'root'?"))
        #expect(finding.message.contains("Did you mean 'parameters'?"))
    }
}
