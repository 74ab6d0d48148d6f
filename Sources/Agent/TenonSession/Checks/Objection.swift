/// Why a reply is not acted on. The reply is forgotten, and the model hears of this in its next request only.
package struct Objection: Sendable {
    /// What it is about, as a trace shows it. No subject is raised twice in a turn.
    package let subject: String
    /// The objection as a message to the model.
    package let message: String
    /// The same as the start of the model's own next thought, which a small model heeds better.
    package var thought: String = ""
    /// Whether a call is what would put things right. The model is never made to write one.
    package var invitesCall: Bool = false
    /// The tools that may not be called in the next step.
    var pausedTools: Set<String> = []
    /// The tools that may not be called for the rest of the turn.
    var withheldTools: Set<String> = []
}
