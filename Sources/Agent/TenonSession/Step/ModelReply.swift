import FoundationEssentials
package import TenonJSON
package import TenonSDK

/// What a model has generated in one request, put together from its events.
package struct ModelReply: Sendable {
    private typealias Change = LanguageModelExecutorGenerationChannel.Change

    /// A call as the model wrote it, which has not been checked yet.
    package struct Call: Sendable {
        package let id: String
        package let name: String
        package var metadata: [String: GeneratedContent] = [:]
        fileprivate var text: String = ""
        fileprivate var parsed: JSON?

        /// The arguments as JSON text, which may be unfinished or malformed.
        package var argumentText: String { parsed?.text(.spaced) ?? text }

        package func arguments() throws(JSON.SyntaxError) -> JSON {
            if let parsed { return parsed }
            return text.allSatisfy(\.isWhitespace) ? [:] : try JSON(parsing: text)
        }
    }

    package private(set) var reasoning = Transcript.Reasoning(segments: [])
    package private(set) var response = Transcript.Response(segments: [])
    package private(set) var calls: [Call] = []
    private(set) var callsID: String = UUID().uuidString
    private var reportedUsage: LanguageModelSession.Usage?
    private var countedUsage: LanguageModelSession.Usage = .zero

    private var finishReason: LanguageModelExecutorGenerationChannel.FinishReason = .complete

    package init() {}

    package var text: String { response.segments.text }
    package var usage: LanguageModelSession.Usage { reportedUsage ?? countedUsage }
    package var wasCutOff: Bool { finishReason == .length }

    package mutating func apply(_ event: LanguageModelExecutorGenerationChannel.Event) {
        if case .usage(let usage) = event.change {
            reportedUsage = usage
            return
        }
        if case .finish(let reason) = event.change {
            finishReason = reason
            return
        }
        countedUsage.output.totalTokenCount += event.change.tokenCount
        switch event.target {
        case .response:
            response.id = event.entryID ?? response.id
            if case .metadata(let metadata) = event.change { response.metadata = metadata }
            Self.apply(event.change, to: &response.segments)
        case .reasoning:
            reasoning.id = event.entryID ?? reasoning.id
            countedUsage.output.reasoningTokenCount += event.change.tokenCount
            if case .metadata(let metadata) = event.change { reasoning.metadata = metadata }
            if case .signature(let signature, _) = event.change { reasoning.signature = signature }
            Self.apply(event.change, to: &reasoning.segments)
        case .toolCalls:
            callsID = event.entryID ?? callsID
            applyToCalls(event.change)
        }
    }

    private mutating func applyToCalls(_ change: Change) {
        if case .removeCall(let id) = change { calls.removeAll { $0.id == id } }
        guard case .call(let id, let name, let change) = change else { return }
        let index = calls.lastIndex { $0.id == id } ?? calls.count
        if index == calls.count { calls.append(Call(id: id, name: name)) }
        if case .text(let text, _, _, _) = change { calls[index].text += text }
        if case .arguments(let arguments) = change { calls[index].parsed = arguments }
        if case .metadata(let metadata) = change { calls[index].metadata = metadata }
    }

    private static func apply(_ change: Change, to segments: inout [Transcript.Segment]) {
        switch change {
        case .text(let text, let segmentID, let replaces, _):
            if let index = segments.lastIndex(where: { $0.id == segmentID ?? $0.id }),
                case .text(var segment) = segments[index]
            {
                // Taken out first, so that its text grows in place.
                segments.remove(at: index)
                if replaces { segment.content = text } else { segment.content += text }
                segments.insert(.text(segment), at: index)
            } else {
                segments.append(.text(.init(id: segmentID ?? UUID().uuidString, content: text)))
            }
        case .addAttachment(let attachment): segments.append(.attachment(attachment))
        case .removeSegment(let id): segments.removeAll { $0.id == id }
        default: break
        }
    }
}

extension LanguageModelExecutorGenerationChannel.Change {
    fileprivate var tokenCount: Int {
        switch self {
        case .text(_, _, _, let count), .signature(_, let count): count
        case .call(_, _, let change): change.tokenCount
        default: 0
        }
    }
}
