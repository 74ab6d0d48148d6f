/// The keys of what Tenon's own models report in a request's usage metadata.
package enum MetadataKey {
    package static let forwardPasses: String = "forward_passes"
    package static let forcedTokens: String = "forced_tokens"
    /// Draft tokens that the model confirmed.
    package static let draftedTokens: String = "drafted_tokens"
    /// In seconds.
    package static let timeToFirstToken: String = "time_to_first_token"
    /// The tokens that the conversation takes up, without those of any side prompt.
    package static let contextTokens: String = "context_tokens"
    /// The exact prompt.
    package static let promptText: String = "prompt_text"
    /// The output before it was parsed.
    package static let rawOutput: String = "raw_output"

    /// What the host weighed on the way to the calls or the answer, a line for each decision.
    package static let decisions: String = "decisions"

    /// For each call, a `{chosen, other, log_odds}` for each tool that was not chosen. It costs a forward pass or
    /// two, so it is reported only if the request's own metadata has this key.
    package static let toolOdds: String = "tool_odds"

    /// These add up over requests.
    static let counts: Set<String> = [forwardPasses, forcedTokens, draftedTokens]
    /// These describe one request, so they go to a trace and stay out of totals.
    static let perRequest: Set<String> = [timeToFirstToken, contextTokens, promptText, rawOutput, decisions, toolOdds]
}
