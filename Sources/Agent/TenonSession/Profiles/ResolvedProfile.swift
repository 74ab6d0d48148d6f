import TenonSDK

/// What a profile comes to at one moment: all that a model request depends on, beside the transcript.
///
/// Modifiers are applied from the outside in, so an inner value replaces an outer one and outer hooks come first.
struct ResolvedProfile {
    /// Where something sits in a profile's declaration: the types and branches that lead to it.
    typealias Identity = [ObjectIdentifier]

    var model: any LanguageModel
    /// `nil` keeps the instructions that the transcript holds.
    var instructions: [Transcript.Segment]?
    var tools: [any Tool] = []
    var options = GenerationOptions()
    var reasoningLevel: ContextOptions.ReasoningLevel?
    var errorPolicy: TranscriptErrorHandlingPolicy?
    var guards: LoopGuards?
    var transforms: [HistoryTransform] = []
    /// Whether old turns are left out of a request that would overflow the context.
    var fitsContext: Bool = false
    var hooks: [Hook] = []
    var activations: [Activation] = []
    var identity: Identity = []
    /// The innermost of the app's own profile types, for traces.
    var name: String = "Profile"
}

/// Rewrites the history for one request.
package typealias HistoryTransform =
    nonisolated(nonsending) ([Transcript.Entry], any LanguageModel) async throws -> [Transcript.Entry]

/// Code that runs at points in a turn.
struct Hook {
    enum Event {
        case prompt(Transcript.Prompt)
        case reasoning(Transcript.Reasoning)
        case toolCall(Transcript.ToolCall)
        case toolOutput(Transcript.ToolCall, Transcript.ToolOutput)
        case response(Transcript.Response)
    }

    let perform: nonisolated(nonsending) (Event) async throws -> Void
}

/// Code that runs when the part of a profile that it is attached to comes into use, or goes out of it.
///
/// It is kept between turns, which may run on different tasks but never overlap.
struct Activation: @unchecked Sendable {
    enum Moment { case activate, deactivate }

    let identity: ResolvedProfile.Identity
    let moment: Moment
    let perform: () async -> Void
}
