public import FoundationEssentials
public import TenonHub

extension LocalLanguageModel {
    /// A step on the way to a loaded model.
    public enum LoadEvent: Sendable {
        /// The model is being downloaded or converted.
        case pulling(PullProgress)
        /// The model is ready, on the engine that was chosen for it.
        case loaded(file: URL, engine: EngineKind)
    }
}
