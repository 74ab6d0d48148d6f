import TenonJSON
import TenonSession

/// Which model reasoned, and in which field. Some servers need their reasoning back, and others refuse anyone's.
struct ReasoningOrigin {
    let model: String
    let field: String

    var metadata: [String: any ConvertibleToGeneratedContent] { ["model": model, "field": field] }
}

extension ReasoningOrigin {
    init?(of reasoning: Transcript.Reasoning) {
        guard let model = reasoning.metadata["model"]?.json.string, let field = reasoning.metadata["field"]?.json.string
        else { return nil }
        self.init(model: model, field: field)
    }
}
