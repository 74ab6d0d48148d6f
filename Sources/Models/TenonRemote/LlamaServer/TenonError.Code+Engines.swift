public import TenonSupport

extension TenonError.Code {
    /// The llama-server that Tenon runs for a local model is missing, did not start, or ended in the middle of a request.
    public static let engineFailed = Self(rawValue: "engine_failed")
}
