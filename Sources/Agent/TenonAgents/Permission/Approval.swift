package import TenonSession

/// Puts a question about a subject to the user. The result is `nil` if there is nobody to ask.
package typealias Confirm = @Sendable (_ question: String, _ subject: String) async throws -> Bool?

/// Decides whether a call that changes something may run.
package struct Approval: Sendable {
    private let isGiven: Bool
    private let confirm: Confirm

    /// With `isGiven`, every call is approved and nobody is asked.
    package init(isGiven: Bool, confirm: @escaping Confirm) {
        self.isGiven = isGiven
        self.confirm = confirm
    }

    /// Asks the user, and throws a `ToolFailure` unless they agree.
    package func require(for tool: String, arguments: GeneratedContent) async throws {
        guard !isGiven else { return }
        // The arguments are shown whole, since one can only agree to what one has seen.
        switch try await confirm("Allow it?", "\(tool) would change things: \(arguments.jsonString)") {
        case true?: return
        case false?: throw ToolFailure("The user did not allow this call. Nothing was changed.")
        case nil:
            throw ToolFailure(
                "\(tool) was not run: it changes things, and there is no terminal to ask on. Pass --yes to allow it.")
        }
    }
}
