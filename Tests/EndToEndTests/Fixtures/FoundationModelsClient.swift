// Code as it is written for Apple's framework, with only the import changed. It is type-checked, and never run.
import Observation
import Tenon

// MARK: Guided generation

@Generable(description: "A journey") struct Trip: Equatable {
    @Generable enum Pace: String, CaseIterable { case slow, fast }
    @Generable(name: "Halt", representNilExplicitlyInGeneratedContent: true) struct Stop: Equatable {
        var note: String?
    }

    @Guide(description: "Where to") let city: String
    @Guide(description: "How long", .range(1...9)) var nights: Int
    @Guide(.minimum(0.5), .maximum(2)) var weight: Double
    @Guide(.minimum(1)) var price: Decimal
    @Guide(/[A-Z]{3}/) var airport: String
    @Guide(.count(1...3), .element(.anyOf(["rail", "sea"]))) var ways: [String]
    @Guide(.maximumCount(3)) var stops: [Stop]
    @Guide(.constant("v1")) var version: String
    var pace: Pace?
}

@Generable enum Step {
    case wait
    case say(String)
    case go(to: String, speed: Float)
}

func schemas() throws {
    let named = GenerationSchema(
        type: Trip.self, description: "A journey",
        properties: [
            .init(name: "a", type: Int.self, guides: [.minimum(1)]), .init(name: "b", type: Bool?.self),
            .init(name: "c", description: "A code", type: String.self, guides: [/\d+/]),
            .init(name: "d", type: String?.self, guides: [/\d+/]), .init(name: "e", type: String.self),
        ])
    _ = GenerationSchema(type: Trip.self, representNilExplicitlyInGeneratedContent: true, properties: [])
    _ = (GenerationSchema(type: Step.self, anyOf: ["a"]), GenerationSchema(type: Step.self, anyOf: [Trip.self]))
    _ = (named.name, named.debugDescription, try JSONEncoder().encode(named), Never.generationSchema)
    let leaf = DynamicGenerationSchema(name: "Leaf", anyOf: ["a", "b"])
    let root = DynamicGenerationSchema(
        name: "Root",
        properties: [
            .init(name: "a", schema: .init(arrayOf: .init(referenceTo: "Leaf"), minimumElements: 1), isOptional: true),
            .init(name: "b", schema: .init(name: "B", anyOf: [.null, .init(type: Int.self, guides: [.range(1...2)])])),
        ])
    do {
        _ = try GenerationSchema(root: root, dependencies: [leaf])
    } catch GenerationSchema.SchemaError.undefinedReferences(schema: _, references: let names, context: let context) {
        print(names, context.debugDescription)
    } catch GenerationSchema.SchemaError.duplicateType, GenerationSchema.SchemaError.duplicateProperty,
        GenerationSchema.SchemaError.emptyTypeChoices
    {}
}

func content(trip: Trip) throws {
    let content = GeneratedContent(properties: ["a": 1, "b": ["x"], "c": Int?.none], id: GenerationID())
    _ = GeneratedContent(properties: [("a", 1)], uniquingKeysWith: { first, _ in first })
    _ = [GeneratedContent(elements: [1, "a"]), GeneratedContent(trip), GeneratedContent("a", id: GenerationID())]
    _ = [try GeneratedContent(json: "{}"), GeneratedContent(kind: .structure(properties: [:], orderedKeys: []))]
    let _: (Int, String?) = try (content.value(forProperty: "a"), content.value(String?.self, forProperty: "z"))
    _ = (try content.value(Trip.self), try Trip(content), content.id, content.jsonString, content.isComplete)
    switch content.kind {
    case .null, .bool, .number, .string, .array, .structure: break
    @unknown default: break
    }
    let _: (GenerationID, [Trip.Stop.PartiallyGenerated]?) = (
        trip.asPartiallyGenerated().id, trip.asPartiallyGenerated().stops
    )
    _ = GeneratedContent.ParsingError(rawContent: "{", debugDescription: "Cut off")
}

// MARK: Tools and prompts

struct Find: Tool {
    @Generable struct Arguments { let query: String }

    let description = "Finds a trip."
    @SessionProperty(\.visits) var visits

    @concurrent func call(arguments: Arguments) async throws -> [String] {
        visits += 1
        return [arguments.query]
    }
}

struct Leave: Tool {
    let description = "Ends the turn."
    let parameters = Trip.generationSchema
    let includesSchemaInInstructions = false

    func call(arguments: GeneratedContent) async throws -> Never { throw CancellationError() }
}

struct Guest: PromptRepresentable, InstructionsRepresentable {
    let wishes: [String]

    var promptRepresentation: Prompt {
        "A guest wants:"
        for wish in wishes { wish }
        if wishes.isEmpty { "nothing" } else { Prompt("that") }
        if #available(macOS 27, *) { Attachment(imageURL: URL(filePath: "a.png")).label("photo") }
    }
    var instructionsRepresentation: Instructions { if let first = wishes.first { first } }
}

@Generable struct Choice { var picture: ImageReference }

// MARK: Sessions

@MainActor @Observable final class Planner {
    var trip: Trip.PartiallyGenerated?
    let session = LanguageModelSession(tools: [Find(), Leave()]) {
        "Plan trips."
        Guest(wishes: [])
    }

    func plan() async throws {
        session.prewarm(promptPrefix: Prompt("Plan"))
        for try await snapshot in session.streamResponse(to: "Plan", generating: Trip.self) { trip = snapshot.content }
        let whole: Trip = try await session.respond(to: "Plan").content
        try await session.respond(generating: [Step].self, includeSchemaInPrompt: false) { whole }
    }
}

func sessions(text: String?, choice: Choice) async throws {
    let session = LanguageModelSession(instructions: text)
    _ = [LanguageModelSession(), .init(instructions: "Be brief."), .init(transcript: session.transcript)]
    _ = LanguageModelSession(model: SystemLanguageModel(useCase: .contentTagging), instructions: Instructions("Tag."))
    _ = LanguageModelSession(model: .init(guardrails: .permissiveContentTransformations))
    let options = GenerationOptions(samplingMode: .random(top: 5, seed: 1), temperature: 1, maximumResponseTokens: 9)
    let context = ContextOptions(includeSchemaInPrompt: true, reasoningLevel: .custom("x"))
    let response = try await session.respond(to: "Hi", options: options, contextOptions: context, metadata: ["a": 1])
    let _: (String, GeneratedContent, ArraySlice<Transcript.Entry>) = (
        response.content, response.rawContent, response.transcriptEntries
    )
    _ = (response.usage.input.cachedTokenCount, session.usage.output.reasoningTokenCount, session.usage.totalTokenCount)
    try await session.respond { "Hi" }
    try await session.respond(to: Prompt("Hi"), schema: Trip.generationSchema, includeSchemaInPrompt: false)
    try await session.respond(schema: Trip.generationSchema, contextOptions: context) { "Hi" }
    try await session.respond(to: "Hi", generating: Int.self, options: .init(toolCallingMode: .required))
    _ = try await session.streamResponse(options: .init(samplingMode: .greedy)) { "Hi" }.collect()
    _ = session.streamResponse(to: "Hi", schema: Trip.generationSchema, metadata: ["a": "b"]).map(\.rawContent)
    session.transcriptErrorHandlingPolicy = .preserveTranscript
    if case .randomTopK(let count, seed: _) = options.samplingMode?.kind { print(count) }
    if case .required = options.toolCallingMode?.kind { _ = choice.picture.resolved(in: session.transcript) }
    _ = (GenerationOptions.SamplingMode.random(probabilityThreshold: 0.9), choice.picture.attachmentLabel)

    let issues = LanguageModelFeedback.Issue.Category.allCases.map { LanguageModelFeedback.Issue(category: $0) }
    let _: Data = session.logFeedbackAttachment(sentiment: .negative, issues: issues)
    session.logFeedbackAttachment(sentiment: nil, desiredResponseText: "Hello")
    session.logFeedbackAttachment(sentiment: .neutral, desiredResponseContent: Step.wait)
}

func systemModel(_ model: SystemLanguageModel = .default) async throws {
    switch model.availability {
    case .available, .unavailable(.deviceNotEligible), .unavailable(.appleIntelligenceNotEnabled): break
    case .unavailable(.modelNotReady): break
    @unknown default: break
    }
    let _: (Bool, Bool, Set<Locale.Language>, Int) = (
        model.isAvailable, model.supportsLocale(), model.supportedLanguages, model.contextSize
    )
    let _: [Int] = try await [
        model.tokenCount(for: "Hi"), model.tokenCount(for: Instructions("Hi")), model.tokenCount(for: [Find()]),
        model.tokenCount(for: Trip.generationSchema), model.tokenCount(for: Transcript()),
    ]
}

func errors(_ work: () throws -> Void) async throws {
    do {
        try work()
    } catch LanguageModelError.contextSizeExceeded(let details) {
        print(details.contextSize, details.tokenCount, details.debugDescription, details.metadata)
    } catch LanguageModelError.refusal(let refusal) {
        print(try await refusal.explanation.content, refusal.explanationStream)
    } catch LanguageModelError.rateLimited(let details) {
        print(details.resetDate as Any)
    } catch LanguageModelError.unsupportedLanguageOrLocale(let details) {
        print(details.languageCode as Any)
    } catch LanguageModelError.unsupportedTranscriptContent(let details) {
        print(details.unsupportedContent)
    } catch let error as LanguageModelSession.ToolCallError {
        print(error.tool.name, error.underlyingError)
    } catch LanguageModelError.timeout, LanguageModelError.guardrailViolation, SystemLanguageModel.Error
        .assetsUnavailable,
        LanguageModelSession.Error.concurrentRequests, ChatCompletionsLanguageModel.RequestError.httpError,
        ChatCompletionsLanguageModel.RequestError.invalidStreamData
    {}
}

// MARK: Transcripts

func transcripts(session: LanguageModelSession) throws {
    let text = Transcript.Segment.text(.init(content: "Hi"))
    var transcript = Transcript(entries: [
        .instructions(.init(segments: [text], toolDefinitions: [.init(tool: Find())])),
        .prompt(.init(segments: [text], responseFormat: .init(type: Trip.self))),
        .reasoning(.init(metadata: [:], segments: [text], signature: nil)),
        .toolCalls(.init([.init(id: "1", toolName: "Find", arguments: GeneratedContent(properties: [:]))])),
        .toolOutput(.init(id: "1", toolName: "Find", segments: [text])),
        .response(.init(assetIDs: [], segments: [.structure(.init(schemaName: "Trip", content: .init("a")))])),
    ])
    transcript.removeAll { if case .reasoning = $0 { true } else { false } }
    transcript.history = transcript.history.suffix(4)
    if case .prompt(let prompt) = transcript[1], case .schema(let schema) = prompt.responseFormat?.kind {
        print(schema, prompt.options, prompt.contextOptions, prompt.metadata, prompt.id)
    }
    if case .attachment(let attachment) = text, case .image(let image) = attachment.content { print(image) }
    session.transcript = try JSONDecoder().decode(Transcript.self, from: JSONEncoder().encode(transcript))
}

// MARK: Model providers

struct Echo: LanguageModel {
    struct Executor: LanguageModelExecutor {
        init(configuration: Int) throws {}

        func respond(
            to request: LanguageModelExecutorGenerationRequest, model: Echo,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async throws {
            _ = (
                request.id, request.enabledToolDefinitions, request.schema, request.generationOptions, request.metadata
            )
            await channel.send(.reasoning(action: .updateSignature(Data(), tokenCount: 1)))
            await channel.send(.response(entryID: "1", action: .appendText("Hi", tokenCount: 1)))
            await channel.send(.response(action: .replaceTextSegment("Ho", segmentID: "1", tokenCount: 1)))
            await channel.send(.response(action: .updateMetadata(["a": 1])))
            await channel.send(
                .toolCalls(action: .toolCall(id: "1", name: "Find", action: .appendArguments("{}", tokenCount: 1))))
            await channel.send(.toolCalls(action: .removeToolCall(id: "1")))
            await channel.send(
                .response(
                    action: .updateUsage(
                        input: .init(totalTokenCount: 1, cachedTokenCount: 0),
                        output: .init(totalTokenCount: 1, reasoningTokenCount: 0))))
        }
    }

    let capabilities = LanguageModelCapabilities([.toolCalling, .guidedGeneration, .reasoning, .vision])
    let executorConfiguration = 0
}

// MARK: Profiles

extension SessionPropertyValues {
    @SessionPropertyEntry var visits = 0
    @SessionPropertyEntry var summary: String?
}

struct Advice: DynamicInstructions {
    let trips: [Trip]
    @SessionProperty(\.summary) var summary

    var body: some DynamicInstructions {
        Instructions { "Plan trips." }
        if let summary { Instructions(summary) }
        ForEach(trips, id: \.city) { Instructions($0.city) }
        ForEach(trips.map { $0.asPartiallyGenerated() }) { Instructions($0.city ?? "") }
        switch trips.count {
        case 0: Find()
        case 1: [Find(), Leave()] as [any Tool]
        default: EmptyDynamicInstructions()
        }
    }
}

struct Forgetful: LanguageModelSession.DynamicProfileModifier {
    @SessionProperty(\.history) var history

    func body(content: Content) -> some DynamicProfile {
        content.onResponse {
            if let last = history.lastIndex(where: { $0.id.isEmpty }) { history = history[..<last] }
        }
    }
}

extension LanguageModelSession.DynamicProfile {
    func forgetful() -> some DynamicProfile { modifier(Forgetful()) }
}

@Observable final class Stage { var number = 0 }

struct Agent: LanguageModelSession.DynamicProfile {
    let stage: Stage
    let server: any LanguageModel
    let activations = SkillActivations()
    @SessionProperty(\.visits) var visits

    var body: some DynamicProfile {
        switch stage.number {
        case 0:
            Profile { Advice(trips: []) }
                .model(server).temperature(0.5).samplingMode(.greedy).maximumResponseTokens(nil).reasoningLevel(.deep)
                .toolCallingMode(visits == 0 ? .required : .allowed).transcriptErrorHandlingPolicy(.revertTranscript)
                .historyTransform { Array($0.suffix(9)) }
                .onToolOutput { stage.number = 1 }
                .onToolOutput { call, output in print(call.toolName, output.segments) }
                .onToolCall { call in if call.toolName.isEmpty { throw CancellationError() } }
                .onPrompt { visits += 1 }.onReasoning { print($0) }.onResponse { print($0.segments) }
                .onActivate { visits = 0 }.onDeactivate { await Task.yield() }
        case 1:
            Profile {
                Skills(activations: activations, strictSchema: true) {
                    Skill(name: "a", description: "A", prompt: "Do A.")
                    Skill(name: "b", description: "B") { "Do B." }
                    Skill(name: "c", description: "C", instructions: "Do C.", allowsDeactivation: true)
                    Skill(name: "d", description: "D", allowsDeactivation: true) { Find() }
                    Skill(name: "e", description: "E") { Instructions("Do E.") }
                }
            }
            .summarizeHistory(entryThreshold: 9, model: SystemLanguageModel.default)
            .rollingWindow(entries: 9).rollingWindow(size: .entries(9)).droppingCompletedToolCalls()
        default:
            Profile {}.model(Echo()).forgetful()
        }
    }
}

func profiles(url: URL, earlier: LanguageModelSession) {
    let server = ChatCompletionsLanguageModel(
        name: "m", url: url, additionalHeaders: ["A": "b"], supportsGuidedGeneration: false)
    let session = LanguageModelSession(
        profile: Agent(stage: Stage(), server: server), history: earlier.transcript.history)
    session.properties.summary = "So far"
    _ = [LanguageModelSession(dynamicInstructions: Advice(trips: [])), LanguageModelSession(model: server) { "Hi" }]
}

// MARK: Deprecated spellings, and those from talks

func olderSpellings(session: LanguageModelSession, arguments: GeneratedContent, find: Find.Arguments) async throws {
    try await session.respond(to: arguments)
    try await session.respond(to: find)
    _ = (session.transcript.entries, GenerationOptions(sampling: .greedy).sampling)
    _ = Transcript.StructuredSegment(source: "Trip", content: arguments).source
    _ = LanguageModelSession.GenerationError.exceededContextWindowSize(.init(debugDescription: "Full"))
}
