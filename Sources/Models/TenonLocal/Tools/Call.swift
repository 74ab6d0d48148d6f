import TenonJSON

/// A tool's name and the arguments for it.
struct Call: Sendable, Hashable {
    /// A model that writes more calls than this at once has run away.
    static let mostInRound: Int = 16

    let name: String
    let arguments: JSON

    var json: JSON { ["name": .string(name), "arguments": arguments] }

    /// The call as `tide(port="Oban")`, to match a tool's signature.
    var inPython: String {
        "\(name)(\((arguments.object ?? [:]).map { "\($0.key)=\($0.value)" }.joined(separator: ", ")))"
    }
}
