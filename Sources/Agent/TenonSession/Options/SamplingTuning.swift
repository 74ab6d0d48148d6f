/// The sampling settings that a server's clients send, and for which Apple's options have no place.
package struct SamplingTuning: Sendable, Equatable {
    /// Narrows a number of the likeliest tokens to those whose probabilities reach this sum.
    package var topP: Double?
    /// Whether the client asked for no limit on the number of tokens to draw from.
    package var isTopKOff: Bool = false
    /// Leaves out tokens whose probability is below this share of the likeliest one's.
    package var minP: Double?
    /// Taken from the score of a token that has been written.
    package var presencePenalty: Double?
    /// Taken from a token's score for each time that it has been written.
    package var frequencyPenalty: Double?
    /// The factor by which the score of a token that has been written is made worse.
    package var repetitionPenalty: Double?

    package init() {}
}
