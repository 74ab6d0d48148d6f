import TenonJSON

/// What a call of a tool does outside the conversation.
package enum ToolEffect: Sendable {
    case reads
    case changes
    /// Its author has not said, so it is never taken for one that reads.
    case unknown
}

/// What a plugin, a server or an agent's file says of a tool, beyond what ``Tool`` can.
package struct ToolTraits: Sendable {
    /// Whether the host calls it with the user's message before the model's first step.
    package var isLookup: Bool = false
    /// Whether it needs approval only because its source does not say what it does.
    package var isUnmarked: Bool = false
    /// Whether its source has tools that change things and are not offered, for want of a permission.
    package var hasWithheldChanges: Bool = false
    /// Those of its source.
    package var workedExamples: [WorkedExample] = []
    /// The plugin or server that it comes from, and its name there.
    package var origin: (source: String, name: String)?

    package init() {}
}

/// A tool from a plugin or a server, which has more to tell the host and the model.
package protocol AdvisedTool: Tool {
    /// The instructions of the tool's source. They are empty if it has none.
    var advice: String { get }
    var traits: ToolTraits { get }
}

extension Tool {
    package var sourceTraits: ToolTraits { (self as? any AdvisedTool)?.traits ?? ToolTraits() }

    package var effect: ToolEffect {
        if changesState { return sourceTraits.isUnmarked ? .unknown : .changes }
        return onlyReads ? .reads : .unknown
    }
}

extension GenerationSchema {
    /// The argument in which a lookup gets the user's message: the only one that is required, which must be a string.
    package var lookupArgument: String? {
        guard let required = json["required"]?.array, required.count == 1, let name = required[0].string,
            json["properties"]?[name]?["type"] == "string"
        else { return nil }
        return name
    }
}
