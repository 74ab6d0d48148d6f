public import Foundation
import TenonLocal

extension SystemLanguageModel {
    /// Whether the model can answer without a download.
    public enum Availability: Equatable, Sendable {
        /// Why the model cannot answer.
        public enum UnavailableReason: Hashable, Sendable {
            /// Never reported, since the engine has a portable path.
            case deviceNotEligible
            /// Never reported, since there is nothing to enable.
            case appleIntelligenceNotEnabled
            /// The model is not on this machine. `tenon pull` or the first request fetches it.
            case modelNotReady
        }

        case available
        case unavailable(UnavailableReason)
    }

    /// A failure of the model itself, rather than of a request.
    public enum Error: LocalizedError {
        /// Why the model could not be loaded.
        public struct AssetsUnavailable: Sendable {
            /// The cause and the remedy.
            public var debugDescription: String

            /// Creates the details.
            public init(debugDescription: String) { self.debugDescription = debugDescription }
        }

        /// The model is missing or damaged, and could not be fetched.
        case assetsUnavailable(AssetsUnavailable)

        /// The cause and the remedy.
        public var errorDescription: String? {
            switch self {
            case .assetsUnavailable(let details): details.debugDescription
            }
        }
    }

    /// Whether the model is on this machine.
    public var availability: Availability { local.isDownloaded ? .available : .unavailable(.modelNotReady) }

    /// Whether ``availability`` is `available`.
    public var isAvailable: Bool { availability == .available }

    func load() async throws {
        do {
            try await local.load()
        } catch let error as TenonError {
            throw Error.assetsUnavailable(.init(debugDescription: error.message))
        }
    }
}
