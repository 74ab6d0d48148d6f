import Foundation
import TenonAgents
import TenonEvaluations
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSession

extension Command {
    static let run = Command(
        name: "run", summary: "Answer one prompt, calling tools as needed.",
        operands: [
            Operand("PROMPT", "What to ask, or - for standard input."),
            Operand("-", "Add standard input to the prompt.", count: .optional),
        ],
        flags: ConsoleConversation.fileFlags + ConsoleConversation.flags + [schema, attach, saveCases]
            + TurnReport.flags,
        notes: #"Example: tenon run "What is 1234 times 5678?" --plugin calculator"#
    ) { arguments in
        let prompt = try await Prompt(
            prompt(from: arguments.operands), attaching: arguments.strings(attach).map(AttachedFile.init))
        defer {
            if !arguments.operands.contains("-"), Console.hasUnreadInput {
                Console.note("tenon: Standard input was not read. To add it to the prompt, put - after that.")
            }
        }
        let start: ContinuousClock.Instant = .now
        let schema: GenerationSchema? = try arguments.url(schema).map(answerSchema)
        let file = try ConsoleConversation.file(namedBy: arguments)
        guard file != nil || !arguments.has(UserApproval.pause) else {
            throw TenonError(.usage, "--pause needs --session FILE, to keep the turn in.")
        }
        let inputs = [arguments.url(Self.schema), arguments.url(saveCases)]
        if let cases = arguments.url(saveCases) {
            try File.checkOutput(cases, isNot: [inputs[0], file?.url].compactMap(\.self))
        }
        let conversation = try await ConsoleConversation(arguments, file: file, inputs: inputs, deadlineFrom: start)
        conversation.loadModelDuringLookups()
        let report = try await conversation.closing {
            guard let schema else {
                return TurnReport(try await conversation.respond(to: prompt, streams: !arguments.has(.json)))
            }
            let response = try await conversation.respond(to: prompt, schema: schema)
            if !arguments.has(.json) { Console.print(json: response.content.json) }
            return TurnReport(response)
        }
        if let cases = arguments.url(saveCases), let trace = conversation.session.trace {
            try RecordedCases(trace.events, hiding: conversation.team.plugins.flatMap(\.grant.hiddenValues)).append(
                to: cases)
        }
        return report.show(arguments, file: file, since: start)
    }

    private static let saveCases = Flag(
        "save-cases", "Add the prompt and its calls to a case file, for 'tenon test'.", value: "FILE")
    private static let attach = Flag(
        "attach", "Add a text file or an image to the prompt.", value: "FILE", isRepeatable: true)
    private static let schema = Flag("schema", "Answer with JSON that satisfies this JSON Schema.", value: "FILE")

    private static func prompt(from operands: [String]) async throws -> String {
        guard operands.count == 1 || operands.count(where: { $0 == "-" }) == 1 else {
            throw TenonError(
                .usage, "Unexpected argument '\(operands[1])'. Put quotes around a prompt that has spaces.")
        }
        let piped = operands.contains("-") ? try await Console.readInput() : ""
        let prompt = operands.map { $0 == "-" ? piped.trimmingCharacters(in: .newlines) : $0 }.joined(
            separator: "\n\n")
        guard !prompt.allSatisfy(\.isWhitespace) else { throw TenonError(.usage, "The prompt is empty.") }
        return prompt
    }

    private static func answerSchema(at url: URL) throws -> GenerationSchema {
        let document = try TextFile(url).json()
        do {
            _ = try Schema(document)
        } catch {
            throw TenonError(error.code, "\(url.path): \(error.message)")
        }
        return GenerationSchema(document: document)
    }
}
