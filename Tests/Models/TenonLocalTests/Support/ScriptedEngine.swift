import Dispatch
import Foundation
import Synchronization
import TenonEngine
import TenonSupport

/// An engine whose model wishes to write a given text after each prompt. Its scores depend on a sequence's tokens
/// alone, as a real model's do, so a mistake in the cache shows in the output.
final class ScriptedEngine: Engine, @unchecked Sendable {
    struct Record {
        /// The runs of each forward pass.
        var passes: [[TokenRun]] = []
        var queries: [LogitsQuery] = []
        var mostTokensHeld = 0
        /// The content of a sequence when it was last evaluated.
        var lastContext: [Token] = []

        var tokensRead: Int { passes.joined().reduce(0) { $0 + $1.tokens.count } }
    }

    let name = "scripted"
    let stateBytesPerToken = 1
    let tokenizer: any Tokenizer
    var modelIdentity = "script"
    var contextLength = 8192
    var costOfExtraToken = 0.1
    /// When false, it keeps all of a sequence or none, as a recurrent model does.
    var canCutBack = true
    /// When true, any digit is almost as likely as the one that it wishes to write.
    var doubtsDigits = false
    /// Whether it finds that a text asks for a change, when it is asked to sort one.
    var findsChange: @Sendable (_ text: String) -> Bool = { _ in false }
    /// Whether it finds that a tool fits a question, when it is asked to compare them.
    var findsFit = true
    /// How it describes the tools that a text needs.
    var wantedTools = "none"
    /// No pass starts while this is entered.
    let gate = DispatchGroup()

    /// Stands between texts of which the model would continue any. It takes the first that fits.
    static let or: Character = "\u{1E}"

    private let script: @Sendable (_ prompt: String) -> String
    private let recorded = Mutex(Record())
    private var sequences: [SequenceID: [Token]] = [:]
    private var outputCounts: [SequenceID: Int] = [:]
    private var sequenceCount = 0

    /// The script gives all that should follow the last assistant header. Markers in it are written as markers where
    /// the mask allows. When it runs out, or the mask has led elsewhere, the model closes what is open and stops.
    init(_ tokenizer: ToyTokenizer, script: @escaping @Sendable (_ prompt: String) -> String) {
        self.tokenizer = tokenizer
        self.script = script
    }

    var record: Record { recorded.withLock { $0 } }

    func makeSequence() -> SequenceID {
        sequenceCount += 1
        return SequenceID(rawValue: sequenceCount)
    }

    func release(_ sequence: SequenceID) { sequences[sequence] = nil }
    func length(of sequence: SequenceID) -> Int { sequences[sequence]?.count ?? 0 }

    func truncate(_ sequence: SequenceID, to length: Int) -> Int {
        copyPrefix(of: sequence, length: length, to: sequence)
    }

    func copyPrefix(of source: SequenceID, length: Int, to destination: SequenceID) -> Int {
        sequences[destination] = prefix(of: source, length: length) ?? []
        return self.length(of: destination)
    }

    func exportPrefix(of sequence: SequenceID, length: Int) -> Data? {
        prefix(of: sequence, length: length)?.withUnsafeBytes { Data($0) }
    }

    func importPrefix(_ state: UnsafeRawBufferPointer, into sequence: SequenceID) -> Int {
        sequences[sequence] = (0..<state.count / 4).map { state.loadUnaligned(fromByteOffset: 4 * $0, as: Token.self) }
        return length(of: sequence)
    }

    func evaluate(_ runs: [TokenRun], isCancelled: () -> Bool) throws {
        gate.wait()
        try validate(runs)
        if isCancelled() { throw CancellationError() }
        for run in runs { sequences[run.sequence, default: []] += run.tokens }
        outputCounts = Dictionary(uniqueKeysWithValues: runs.map { ($0.sequence, $0.outputCount) })
        recorded.withLock {
            $0.passes.append(runs)
            $0.mostTokensHeld = max($0.mostTokensHeld, sequences.values.reduce(0) { $0 + $1.count })
            $0.lastContext = sequences[runs[0].sequence] ?? []
        }
    }

    func logits(for queries: [LogitsQuery]) -> [Logits] {
        recorded.withLock { $0.queries += queries }
        return queries.map { query in
            let later = outputCounts[query.sequence, default: 0] - 1 - query.output
            let wish = wish(after: sequences[query.sequence, default: []].dropLast(later))
            let tokens = query.candidates ?? Array(0..<Token(vocabulary.count))
            return Logits(tokens.map { score(of: $0, for: wish) }, candidates: query.candidates)
        }
    }

    private func prefix(of sequence: SequenceID, length: Int) -> [Token]? {
        canCutBack || length == self.length(of: sequence) ? Array(sequences[sequence, default: []].prefix(length)) : nil
    }

    private func wish(after tokens: [Token]) -> ArraySlice<UInt8> {
        let bytes = Data(tokens.flatMap(vocabulary.bytes))
        for (opening, label, choice) in [
            ("Each text below is followed by the tool", "Tools:", wantedTools),
            ("Each text below is a request and a tool", "Fits:", findsFit ? "yes" : "no"),
        ] where bytes.starts(with: opening.utf8) {
            let end = bytes.range(of: Data(label.utf8), options: .backwards)?.upperBound ?? 0
            return Array(" \(choice)\n\n".utf8).dropFirst(bytes.count - end)
        }
        if bytes.suffix(6).elementsEqual("Kind: ".utf8),
            let last = bytes.range(of: Data("Text: ".utf8), options: .backwards)
        {
            return Array(
                (findsChange(String(decoding: bytes[last.upperBound...], as: UTF8.self)) ? "change" : "look").utf8)[...]
        }

        let headers = ["assistant\n", "assistant<|end_header_id|>\n\n", "assistant<|end_of_role|>"]
        let start = headers.compactMap { bytes.range(of: Data($0.utf8), options: .backwards)?.upperBound }.max() ?? 0
        let wishes = script(String(decoding: bytes[..<start], as: UTF8.self)).split(separator: Self.or).map {
            Array($0.utf8)
        }
        return wishes.first { $0.starts(with: bytes[start...]) }?.dropFirst(bytes.count - start) ?? []
    }

    private func score(of token: Token, for wish: ArraySlice<UInt8>) -> Float {
        let bytes = vocabulary.bytes(of: token)
        if wish.starts(with: bytes) { return 30 + Float(bytes.count) }
        if doubtsDigits, [wish.first ?? 0, bytes.first ?? 0].allSatisfy("0123456789".utf8.contains) { return 30.9 }
        if vocabulary.endOfGeneration.contains(token) { return 20 }
        return bytes.count == 1 && bytes.allSatisfy(#""}]<"#.utf8.contains) ? 10 : 0
    }
}
