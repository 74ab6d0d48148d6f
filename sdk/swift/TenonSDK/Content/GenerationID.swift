import FoundationEssentials

/// Identifies a generated value across the snapshots of one response.
public struct GenerationID: Sendable, Hashable {
    private let response = UUID()
    private var path: [String] = []

    /// Creates an identifier unlike any other.
    public init() {}

    func appending(_ component: String) -> GenerationID {
        var child = self
        child.path.append(component)
        return child
    }
}
