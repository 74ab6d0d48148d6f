/// How far the fetching of a model has come.
public struct PullProgress: Hashable, Sendable, CustomStringConvertible {
    /// What is being done.
    public enum Stage: String, Sendable {
        /// Another process is fetching the same model.
        case waiting
        /// The hub is busy or failing, and will be asked again.
        case retrying
        /// A file is arriving from the hub.
        case downloading
        /// A file is being checked against its SHA-256.
        case verifying
        /// Weights are being quantized into a GGUF file.
        case converting
    }

    typealias Handler = @Sendable (PullProgress) -> Void

    /// What is being done.
    public let stage: Stage
    /// The file or model that it is being done to.
    public let name: String
    /// The bytes of this stage that are done.
    public let completedBytes: Int
    /// The bytes of this stage in all.
    public let totalBytes: Int

    init(_ stage: Stage, _ name: String, _ completedBytes: Int = 0, of totalBytes: Int = 0) {
        self.stage = stage
        self.name = name
        self.completedBytes = completedBytes
        self.totalBytes = totalBytes
    }

    /// A line for a person, such as "Downloading model.safetensors: 12% of 3.4 GB".
    public var description: String {
        guard stage != .waiting else { return "Waiting for another process that is fetching \(name)" }
        guard stage != .retrying else { return "The hub is busy. Asking again for \(name)" }
        let verb = stage.rawValue.prefix(1).uppercased() + stage.rawValue.dropFirst()
        return "\(verb) \(name): \(100 * completedBytes / max(totalBytes, 1))% of \(totalBytes.asByteSize)"
    }
}

extension Int {
    /// A number of bytes for a person, such as "3.4 GB".
    package var asByteSize: String {
        for (unit, size) in [("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000)] where self >= size {
            return self < 10 * size ? "\(self / size).\(self % size * 10 / size) \(unit)" : "\(self / size) \(unit)"
        }
        return "\(self) bytes"
    }
}
