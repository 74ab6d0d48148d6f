import TenonSession

extension SystemLanguageModel {
    /// The app's own checks on what the model reads and writes. Tenon has no safety classifier.
    public struct Guardrails: Sendable {
        /// Returns why a text is refused, or `nil` to let it pass.
        public typealias Check = @Sendable (_ text: String) async throws -> String?

        /// Checks nothing.
        public static let `default` = Self()
        /// Checks nothing.
        public static let permissiveContentTransformations = Self()

        private let input: Check?
        private let output: Check?

        /// Creates guardrails. A refusal ends the turn with `LanguageModelError.guardrailViolation`.
        ///
        /// - Parameters:
        ///   - input: Sees each prompt and tool output before the model does.
        ///   - output: Sees the reasoning, the response and each call's arguments before the session does. Nothing is
        ///     streamed until it has passed.
        public init(input: Check? = nil, output: Check? = nil) {
            self.input = input
            self.output = output
        }

        var checksOutput: Bool { output != nil }

        /// Checks what has been added since the model last wrote.
        func check(_ transcript: Transcript) async throws {
            let unseen: [Transcript.Entry] = transcript.reversed().prefix { entry in
                switch entry {
                case .prompt, .toolOutput: true
                default: false
                }
            }
            try await Self.apply(input, to: unseen.reversed().map(\.text))
        }

        func check(_ reply: ModelReply) async throws {
            try await Self.apply(
                output, to: [reply.reasoning.segments.text, reply.text] + reply.calls.map(\.argumentText))
        }

        private static func apply(_ check: Check?, to texts: [String]) async throws {
            for text in texts where !text.isEmpty {
                guard let reason = try await check?(text) else { continue }
                throw LanguageModelError.guardrailViolation(.init(debugDescription: reason))
            }
        }
    }
}
