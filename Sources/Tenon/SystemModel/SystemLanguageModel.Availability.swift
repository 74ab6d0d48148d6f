public import Foundation
import Observation
import Synchronization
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
    ///
    /// Asking starts the download, unless the model's configuration forbids one. Observers hear when it is done.
    public var availability: Availability {
        download.registrar.access(self, keyPath: \.availability)
        guard !local.isDownloaded else { return .available }
        if local.configuration.downloadsModel, download.begin() {
            Task {
                try? await local.load()
                download.registrar.withMutation(of: self, keyPath: \.availability) {}
            }
        }
        return .unavailable(.modelNotReady)
    }

    /// Whether ``availability`` is `available`.
    public var isAvailable: Bool { availability == .available }

    func load() async throws { try await reportingAssets(local.load) }

    func reportingAssets<Value>(_ work: () async throws -> Value) async throws -> Value {
        do {
            return try await work()
        } catch let error as TenonError {
            throw Error.assetsUnavailable(.init(debugDescription: error.message))
        }
    }
}

/// The download that asking for a model's availability starts.
final class ModelDownload: Sendable {
    let registrar = ObservationRegistrar()
    private let hasBegun = Atomic<Bool>(false)

    /// Returns true to the first caller alone. After a failure, a request tries again and reports why.
    func begin() -> Bool { !hasBegun.exchange(true, ordering: .relaxed) }
}
