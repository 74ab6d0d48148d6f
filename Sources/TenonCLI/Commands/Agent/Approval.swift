import TenonSession

/// Decides whether a tool that changes something may run.
struct Approval: Sendable {
    static let flag = Flag("yes", "Let tools that change things run without asking.")

    private let isGiven: Bool

    init(_ arguments: Arguments) { isGiven = arguments.has(Self.flag) }

    /// Asks the user, and throws a `ToolFailure` unless they agree.
    func require(for tool: String, arguments: GeneratedContent) async throws {
        guard !isGiven else { return }
        // The live view shortens arguments, but one can only agree to what one has seen.
        switch try await LineEditor.confirm("Allow it?", about: "\(tool) would change things: \(arguments.jsonString)")
        {
        case true?: return
        case false?: throw ToolFailure("The user did not allow this call. Nothing was changed.")
        case nil:
            throw ToolFailure(
                "\(tool) was not run: it changes things, and there is no terminal to ask on. Pass --yes to allow it.")
        }
    }
}
