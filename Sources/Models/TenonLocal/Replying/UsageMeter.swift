import TenonEngine
import TenonJSON
import TenonSDK
import TenonSession
import TenonSupport

/// Adds up what a request read, wrote and saved, over all of its prompts.
struct UsageMeter {
    private let start: ContinuousClock.Instant = .now
    private var prompts: [[Token]] = []
    private var output: [Token] = []
    /// The tokens generated on each prompt, and the prompt that is being continued.
    private var generatedCounts: [Int] = []
    private var currentPrompt: Int = 0
    private var work = Generation.Work()
    private var cachedTokens: Int = 0
    private var reasoningTokens: Int = 0
    private var timeToFirstToken: Duration?
    /// Later generations on a prompt find it all in the cache, which saves nothing that the first had not paid for.
    private var isPromptNew: Bool = false

    var isReasoning: Bool = false
    var decisions: [String] = []
    var toolOdds: [JSON] = []

    var generatedTokens: Int { output.count }

    var usage: LanguageModelSession.Usage {
        LanguageModelSession.Usage(
            input: .init(totalTokenCount: prompts.reduce(0) { $0 + $1.count }, cachedTokenCount: cachedTokens),
            output: .init(totalTokenCount: output.count, reasoningTokenCount: reasoningTokens),
            metadata: [
                MetadataKey.forwardPasses: work.forwardPasses, MetadataKey.forcedTokens: work.forcedTokens,
                MetadataKey.draftedTokens: work.draftedTokens,
            ])
    }

    /// The usage with the details that only a trace wants.
    func finalUsage(vocabulary: Vocabulary) -> LanguageModelSession.Usage {
        var usage = usage
        usage.metadata[MetadataKey.timeToFirstToken] = timeToFirstToken?.seconds.generatedContent
        usage.metadata[MetadataKey.contextTokens] =
            zip(prompts, generatedCounts).map { $0.count + $1 }.max()?.generatedContent
        usage.metadata[MetadataKey.promptText] = prompts.map(vocabulary.text).joined(separator: "\n\n").generatedContent
        usage.metadata[MetadataKey.rawOutput] = vocabulary.text(of: output).generatedContent
        if !toolOdds.isEmpty { usage.metadata[MetadataKey.toolOdds] = GeneratedContent(exactly: .array(toolOdds)) }
        if !decisions.isEmpty {
            usage.metadata[MetadataKey.decisions] = decisions.joined(separator: "\n").generatedContent
        }
        return usage
    }

    mutating func begin(_ prompt: [Token]) {
        currentPrompt = prompts.firstIndex(of: prompt) ?? prompts.count
        guard currentPrompt == prompts.count else { return }
        prompts.append(prompt)
        generatedCounts.append(0)
        isPromptNew = true
    }

    mutating func record(_ update: Generation.Update) {
        if isPromptNew { cachedTokens += min(update.work.cachedTokens, prompts.last?.count ?? 0) }
        isPromptNew = false
        work += update.work
        output += update.choices.map(\.token)
        if currentPrompt < prompts.count { generatedCounts[currentPrompt] += update.choices.count }
        reasoningTokens += isReasoning ? update.choices.count : 0
        if !update.choices.isEmpty { timeToFirstToken = timeToFirstToken ?? .now - start }
    }
}
