import TenonJSON
package import TenonSDK
import TenonSupport

extension ToolChange {
    /// What came of trying to revert a change.
    public struct Reversal: Sendable {
        /// The change in question.
        public let change: ToolChange
        /// Whether all of it is reverted.
        public let succeeded: Bool
        /// What the tool did, or why the change stays.
        public let message: String
    }
}

extension ToolChange.Reversal {
    package init(lasting change: ToolChange) {
        let message =
            change.outcome == .made
            ? "The tool gave no way to revert it."
            : "It may never have been made, and the tool had kept nothing to revert."
        self.init(change: change, succeeded: false, message: message)
    }
}

extension LanguageModelSession {
    /// Reverts a turn's changes with the tools on offer, newest first, and leaves the transcript as it is.
    ///
    /// - Returns: A reversal for each change that may have taken effect. One that fails does not stop the rest.
    @discardableResult
    public func undo(_ changes: [ToolChange]) async throws -> [ToolChange.Reversal] {
        let tools = offeredTools
        return try await undo(changes, tools: { _ in tools }, didUndo: { _ in })
    }

    /// `didUndo` is given what is left of a change after each step, so that an undo which is interrupted can go on.
    package func undo(
        _ changes: [ToolChange], tools: (ToolChange) -> [any Tool], didUndo: (ToolChange) async throws -> Void
    ) async throws -> [ToolChange.Reversal] {
        let environment = ToolEnvironment(
            session: identity, turn: read(\.turnCount), request: HostServices(properties: properties).serve)
        var reversals: [ToolChange.Reversal] = []
        for var change in changes.reversed() where change.canUndo || change.isLasting {
            guard change.canUndo else {
                reversals.append(.init(lasting: change))
                continue
            }
            let tool = tools(change).first { $0.name == change.toolName }
            var messages: [String] = []
            while let record = change.undoRecords.last {
                do {
                    guard let tool else { throw ToolFailure("\(change.toolName) is not among the tools now.") }
                    let message = try await ToolEnvironment.$current.withValue(environment) {
                        try await tool.undo(content: GeneratedContent(exactly: record))
                    }
                    messages.append(message)
                } catch {
                    try Task.checkCancellation()
                    messages.append(error.message)
                    break
                }
                change.undoRecords.removeLast()
                change.isReverted = !change.canUndo
                try await didUndo(change)
            }
            reversals.append(
                .init(change: change, succeeded: change.isReverted, message: messages.joined(separator: " ")))
        }
        return reversals
    }
}
