public import TenonSupport

extension TenonError.Code {
    /// A model's file is damaged, or is not what it claims to be.
    public static let invalidModel = Self(rawValue: "invalid_model")
    /// A model is sound, but uses something that the chosen engine or the converter does not cover.
    public static let unsupportedModel = Self(rawValue: "unsupported_model")
}

extension TenonError {
    package init(invalidModel path: String, _ cause: String) {
        self.init(.invalidModel, "\(path) is not a usable model: \(cause). Download or convert it again.")
    }

    /// Reports a `feature`, such as "the architecture 'mamba'", that only llama.cpp runs.
    package init(unsupportedModel path: String, feature: String) {
        self.init(
            .unsupportedModel,
            "\(path) uses \(feature), which the embedded engine does not cover.")
    }
}

extension String {
    /// A name from an untrusted file, made short and printable for an error message.
    package var quoted: String {
        "'\(unicodeScalars.prefix(80).map { $0.escaped(asASCII: true) }.joined())'"
    }
}
