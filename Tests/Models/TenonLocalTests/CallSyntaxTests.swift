import Foundation
import Synchronization
import TenonEngine
import TenonJSON
import TenonSession
import TenonSupport
import TenonTemplate
import TestSupport
import Testing

@testable import TenonLocal

/// The model writes each call just as its template would show it, and the tool must receive the same arguments.
struct CallSyntaxTests {
    private static let tool = Stub(schema: [
        "type": "object", "required": ["text"],
        "properties": [
            "text": ["type": "string"], "code": ["type": "string"], "count": ["type": "integer"],
            "urgent": ["type": "boolean"], "due": ["type": ["integer", "null"]],
            "size": ["anyOf": [["type": "string"], ["type": "integer", "maximum": 10]]],
            "tags": ["type": "array", "items": ["type": "string"]],
            "place": ["type": "object", "properties": ["name": ["type": "string"]]],
        ],
    ])

    private static let fragments = [
        "</tool_call>", "a </parameter>", "\n</function>\n", "<tool_call>", "<|im_end|>", "}]", "\"", "\\", "🌊", "é",
        "\n", " ", "True", "45", "</think>",
    ]

    private static func call(seed: UInt64) -> Call {
        var random = SeededGenerator(seed: seed)
        func text() -> JSON { .string(fragments.shuffled(using: &random).prefix(4).joined()) }
        let optional: [(String, JSON)] = [
            ("code", "00731"), ("count", 9_007_199_254_741_001), ("urgent", .bool(seed % 2 == 0)),
            ("due", seed % 2 == 0 ? .null : 45), ("size", seed % 2 == 0 ? 7 : "45"), ("tags", [text(), text()]),
            ("place", ["name": text()]),
        ]
        let members = (optional.shuffled(using: &random).prefix(3) + [("text", text())]).shuffled(using: &random)
        return Call(name: tool.name, arguments: .object(JSON.Object(members)))
    }

    @Test(arguments: ["hermes", "xml", "llama"])
    func seededArgumentsRoundTrip(name: String) async throws {
        try await roundTrip(template(name), seeds: 0..<10)
    }

    @Test(
        .enabled(if: Repository.hasSharedData, "Needs the real templates in ../shared."),
        arguments: ["Qwen2.5-Instruct", "Qwen3", "Granite-4.0", "Qwen3-Coder", "Qwen3.5", "Llama-3.2-Instruct"])
    func seededArgumentsRoundTripInRealTemplates(name: String) async throws {
        let source = try TextFile(Repository.shared.appending(path: "reference/templates/\(name).jinja")).text
        try await roundTrip(source, seeds: 10..<13)
    }

    @Test(
        .enabled(if: Repository.hasSharedData, "Needs the real templates in ../shared."),
        arguments: ["Gemma-4", "Ministral-3-Reasoning", "gpt-oss"])
    func foreignTemplatesAreLedInSteps(name: String) async throws {
        let source = try TextFile(Repository.shared.appending(path: "reference/templates/\(name).jinja")).text
        let engine = ScriptedEngine(ToyTokenizer(template: source)) { _ in "" }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()])
        session.guards = LoopGuards(maximumRounds: 1, maximumConsecutiveFailures: 1, policy: .answer)
        _ = try await session.respond(to: "When?", options: .init(toolCallingMode: .required))
        #expect(session.rounds.map { $0.map(\.name) } == [["tide"]])
        let prompt = engine.vocabulary.text(of: engine.record.passes.joined().flatMap(\.tokens))
        #expect(prompt.contains("The time of high water.") && prompt.contains("HIGH AT SIX"))
        #expect(Family.of(template: source).isForeign && !prompt.contains("<tool_call>"))
    }

    private func roundTrip(_ source: String, seeds: Range<UInt64>) async throws {
        let isParallel = !source.contains("ipython")
        for seed in seeds {
            let calls = [Self.call(seed: seed)] + (isParallel ? [Self.call(seed: seed + 101)] : [])
            let messages = [Message(.user, "Note it."), Message(.assistant, "", calls: calls)]
            let shown = try Template(source).render(["messages": .list(messages.map(\.value)), "tools": .list([])])
                .string
            let header = try #require(shown.matches(of: /assistant(\n|<\|end_header_id\|>\n\n|<\|end_of_role\|>)/).last)
            let wish = String(shown[header.range.upperBound...])
            let think = source.contains("<think>\\n\\n</think>") ? "<think>\n\n</think>\n\n" : ""
            let engine = ScriptedEngine(ToyTokenizer(template: source)) {
                $0.contains("NOTED") ? think + "Done." : wish
            }
            let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Self.tool])
            #expect(try await session.respond(to: "Note it.").content == "Done.")
            #expect(session.rounds == [calls], "seed \(seed)")
        }
    }
}
