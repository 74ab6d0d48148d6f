import TenonGGUF
public import TenonSupport

extension TenonError.Code {
    /// No model has the given name: not on this machine, or not on the hub.
    public static let modelNotFound = Self(rawValue: "model_not_found")
    /// The hub refused the request, since the model is gated or private.
    public static let accessDenied = Self(rawValue: "access_denied")
    /// The hub could not be reached, or what it sent was incomplete or damaged.
    public static let downloadFailed = Self(rawValue: "download_failed")
}

extension TenonError {
    /// Reports a `feature`, such as "the model type 'gemma3'", that the converter does not cover.
    init(cannotConvert model: String, feature: String) {
        self.init(
            .unsupportedModel,
            """
            \(model) uses \(feature), which Tenon cannot convert. Pull a ready-made GGUF file of it instead \
            (`tenon pull OWNER/REPO:Q4_K_M`), which runs on llama.cpp's llama-server.
            """)
    }

    /// The same for an embedding model, which only the embedded engine runs.
    init(cannotConvertEncoder model: String, feature: String) {
        self.init(
            .unsupportedModel, "\(model) uses \(feature), which Tenon cannot convert. For embeddings, use minilm.")
    }
}
