public import FoundationEssentials
public import TenonSDK

extension LanguageModelSession {
    /// A decision on one call that changes things.
    public struct Approval: Sendable, Equatable {
        enum Kind: Equatable {
            case approve, pause
            case deny(reason: String)
        }

        let kind: Kind

        /// Why the call does not run, if it is denied.
        package var reason: String? { if case .deny(let reason) = kind { reason } else { nil } }

        /// The call runs.
        public static var approve: Self { Self(kind: .approve) }
        /// The call does not run, and the model is told so.
        public static var deny: Self { deny("The user did not allow this call. Nothing was changed.") }
        /// The turn stops with a ``LanguageModelSession/Pause``, before any call of the round has run.
        public static var pause: Self { Self(kind: .pause) }

        /// For a repeat that nobody was asked about.
        package static var denyRepeat: Self {
            deny("The same call was made earlier in this turn, or may have been, so it was not run again.")
        }

        /// The call does not run, and the model is given this reason.
        public static func deny(_ reason: String) -> Self { Self(kind: .deny(reason: reason)) }
    }

    /// Thrown when a turn waits for approval. ``resume(approval:repeatsUnknown:generating:)`` goes on from there.
    public struct Pause: LocalizedError {
        /// The call to decide on.
        public let call: Transcript.ToolCall
        /// What the call would do, if its tool says. Approving it does exactly that.
        public let preview: ToolPreview?
        /// Whether the same call was made earlier in the turn, or may have been.
        public let isRepeat: Bool

        /// Which call waits.
        public var errorDescription: String? { "A call of \(call.toolName) waits for approval." }
    }

    /// A call that changes things, before it runs.
    public struct PendingCall: Sendable, Identifiable {
        /// The call as the model wrote it.
        public let toolCall: Transcript.ToolCall
        /// Whether the same call was made earlier in the turn, or may have been. Only a person should approve it then.
        public let isRepeat: Bool
        private let makePreview: @Sendable () async throws -> ToolPreview?

        package init(
            _ toolCall: Transcript.ToolCall, isRepeat: Bool,
            preview: @escaping @Sendable () async throws -> ToolPreview?
        ) {
            self.toolCall = toolCall
            self.isRepeat = isRepeat
            makePreview = preview
        }

        /// The call's identifier.
        public var id: String { toolCall.id }
        /// The tool that it calls.
        public var toolName: String { toolCall.toolName }
        /// What the tool would be given.
        public var arguments: GeneratedContent { toolCall.arguments }

        /// Has the tool work out what the call would do, if it can. Approving the call then does exactly that.
        ///
        /// If the call would fail, this throws a `ToolFailure`. Let that through, and the model is told of it.
        public func preview() async throws -> ToolPreview? { try await makePreview() }
    }

    /// Decides on a call.
    public typealias Approver = @Sendable (PendingCall) async throws -> Approval

    /// Is asked about each valid call of a tool that changes things, in child sessions too. Without one, all but repeats run.
    public var approver: Approver? {
        get { read(\.approver) }
        set { update { $0.approver = newValue } }
    }
}
