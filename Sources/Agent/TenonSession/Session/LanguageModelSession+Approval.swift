public import FoundationEssentials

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

        /// The call does not run, and the model is given this reason.
        public static func deny(_ reason: String) -> Self { Self(kind: .deny(reason: reason)) }
    }

    /// Thrown when a turn waits for approval. ``resume(approval:repeatsUnknown:generating:)`` goes on from there.
    public struct Pause: LocalizedError {
        /// The call to decide on.
        public let call: Transcript.ToolCall

        /// Which call waits.
        public var errorDescription: String? { "A call of \(call.toolName) waits for approval." }
    }

    /// Decides on a call.
    public typealias Approver = @Sendable (Transcript.ToolCall) async throws -> Approval

    /// Is asked about each valid call of a tool that changes things, in child sessions too. Without one, all run.
    public var approver: Approver? {
        get { read(\.approver) }
        set { update { $0.approver = newValue } }
    }
}
