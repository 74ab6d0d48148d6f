/// How a local model is led to its calls and its answer.
public enum DialectKind: String, CaseIterable, Sendable {
    /// Steps for SmolLM3 and where Tenon does not know the format, and for any other family the format that it was trained on.
    case auto
    /// A line of thought and then one call or the answer, after worked examples.
    case steps
    /// The format that the model was trained on.
    case native
}
