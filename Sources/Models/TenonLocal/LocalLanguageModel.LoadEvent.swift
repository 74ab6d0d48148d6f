public import FoundationEssentials
public import TenonHub

extension LocalLanguageModel {
    /// A step on the way to a loaded model.
    public enum LoadEvent: Sendable {
        /// The model is being downloaded or converted.
        case pulling(PullProgress)
        /// An engine has been chosen for the model, with anything that a user should know of why.
        case chosen(file: URL, engine: EngineKind, reason: String?)
        /// llama-server has been loading the model for so long.
        case starting(file: URL, elapsed: Duration)
        /// The model is ready, on the engine that was chosen for it.
        case loaded(file: URL, engine: EngineKind)
    }
}
