package import TenonJSON

/// What a call would do, for the user to approve.
public struct ToolPreview: Sendable, Equatable {
    /// What the user reads.
    public let text: String
    /// Whether the text is a unified diff, which a terminal shows in colour.
    public let isDiff: Bool
    /// What the call needs in order to do exactly this. It gets that from ``PluginHost/plan(as:)``.
    public let plan: GeneratedContent?

    /// Creates a preview in the tool's own words, such as "Cancel: Gym, Tuesday 18:00".
    public init(_ text: String, plan: (any ConvertibleToGeneratedContent)? = nil) {
        self.init(text: text, isDiff: false, plan: plan?.generatedContent.json)
    }

    /// Creates a preview that is a unified diff.
    public init(diff: String, plan: (any ConvertibleToGeneratedContent)? = nil) {
        self.init(text: diff, isDiff: true, plan: plan?.generatedContent.json)
    }

    private init(text: String, isDiff: Bool, plan: JSON?) {
        self.text = text
        self.isDiff = isDiff
        self.plan = plan.flatMap { $0 == .null ? nil : GeneratedContent(exactly: $0) }
    }

    /// Reads the form that crosses the ABI, and that a journal keeps.
    package init?(json: JSON) {
        guard let text = (json["diff"] ?? json["text"])?.string else { return nil }
        self.init(text: text, isDiff: json["diff"] != nil, plan: json["plan"])
    }

    package var json: JSON {
        ["text": isDiff ? nil : .string(text), "diff": isDiff ? .string(text) : nil, "plan": plan?.json]
    }
}
