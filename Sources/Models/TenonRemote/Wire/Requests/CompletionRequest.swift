package import TenonJSON
package import TenonSession

/// A client's request for a model's reply, in any of OpenAI's three spellings.
///
/// Reading one throws a ``ChatCompletionsLanguageModel/APIError`` that names the member which cannot be honoured.
package struct CompletionRequest: Sendable {
    /// How the reply is to be spelled.
    enum Spelling: Sendable {
        case chat, text
        case response(ResponseReply.Setting)
    }

    private static let limitNames: [String] = ["max_tokens", "max_completion_tokens", "max_output_tokens"]
    private static let mostStops: Int = 16
    /// The most tokens in a text completion that names no limit. No end of a turn is there to stop it.
    private static let usualTextLength: Int = 256

    package private(set) var model: String = ""
    /// The conversation, with the system messages as its instructions.
    package internal(set) var transcript = Transcript()
    package internal(set) var tools: [InlineTool] = []
    /// The types of the tools on offer that are no functions, and that the model is not shown.
    package internal(set) var unusedTools: [String] = []
    package internal(set) var options = GenerationOptions()
    package internal(set) var contextOptions = ContextOptions()
    package internal(set) var seed: UInt64?
    package internal(set) var schema: GenerationSchema?
    package internal(set) var allowsParallelCalls: Bool = true
    package private(set) var stops: [String] = []
    package private(set) var streams: Bool = false
    private(set) var streamsUsage: Bool = false
    /// The end user whom the client names, and the key under which its prompts are cached.
    package private(set) var user: String?
    package private(set) var cacheKey: String?
    var spelling: Spelling = .chat

    /// Reads a request to `/v1/chat/completions`.
    package init(chat body: JSON) throws {
        let members = RequestMembers(body)
        try self.init(common: members)
        try members.read("messages", isRequired: true) { transcript = try ClientHistory(messages: $0).transcript }
        try readTools(members)
        try members.read("response_format") { schema = try Self.schema(of: $0) }
        try readReasoning(members)
        try members.refuseTheRest()
    }

    /// Reads a request to `/v1/completions`.
    package init(text body: JSON) throws {
        let members = RequestMembers(body)
        try self.init(common: members)
        spelling = .text
        contextOptions.isRaw = true
        if Self.limitNames.allSatisfy({ members.root[$0] == nil }) {
            options.maximumResponseTokens = Self.usualTextLength
        }
        try members.read("prompt", isRequired: true) { field in
            guard case let prompts = try field.oneOrMore(), prompts.count == 1, let text = prompts[0].json.string,
                !text.isEmpty
            else { throw field.fault("must be one text. Send a request for each prompt, and no token numbers.") }
            transcript = Transcript(entries: [.prompt(.init(segments: .init(text: text)))])
        }
        try members.refuseTheRest()
    }

    /// Reads what all three spellings share.
    init(common members: RequestMembers) throws {
        try members.read("model", isRequired: true) { model = try $0.string() }
        try members.read("stop") { stops = try Self.stops(in: $0) }
        try members.read("stream") { streams = try $0.bool() }
        try members.read("stream_options") { streamsUsage = try $0.flag("include_usage") }
        try members.read("user", "safety_identifier") { user = $0.json.text() }
        try members.read("cache_salt", "prompt_cache_key") { cacheKey = try $0.json == "" ? nil : $0.string() }
        try members.read(Self.limitNames) { field in
            // Local servers take -1, and some take 0, for no limit.
            let limit = Int(try field.number(in: -1...1e12))
            options.maximumResponseTokens = limit > 0 ? limit : nil
        }
        try readSampling(members)
    }

    /// The usage as the client may see it. Unless it has a key of its own, others may have filled the cache.
    package func disclosed(_ usage: LanguageModelSession.Usage) -> LanguageModelSession.Usage {
        var usage = usage
        if cacheKey == nil { usage.input.cachedTokenCount = 0 }
        return usage
    }

    private static func stops(in field: JSONReader) throws -> [String] {
        let stops = try field.json == [] ? [] : field.oneOrMore().map { try $0.string() }.filter { !$0.isEmpty }
        guard stops.count <= mostStops, stops.allSatisfy({ $0.count <= 256 }) else {
            throw field.fault("must be at most \(mostStops) texts of at most 256 characters.")
        }
        return stops
    }
}
