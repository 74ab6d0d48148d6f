import Synchronization

/// A position in a grammar, which tells what may come next. Whatever it allows can be completed.
///
/// It is a value, and its copies share what they have worked out. That knowledge grows with the text that is
/// matched, so make a matcher for each generation.
package struct Matcher: Sendable {
    private final class Shared: Sendable {
        let masker: Mutex<Masker>

        init(_ masker: consuming sending Masker) { self.masker = Mutex(masker) }
    }

    private let shared: Shared
    private let tokens: TokenIndex
    private(set) var state: State

    package init(_ grammar: Grammar, tokens: TokenIndex) {
        var automaton = Automaton(Program(grammar))
        state = automaton.start()
        shared = Shared(Masker(automaton, tokens: tokens))
        self.tokens = tokens
    }

    /// The allowed tokens: token `t` is bit `t % 64` of word `t / 64`. Ending the turn is the caller's to allow.
    package var mask: [UInt64] { allowedTokens.words }

    /// The tokens that may come next.
    package var allowedTokens: BitSet { shared.masker.withLock { $0.mask(at: state) } }

    /// Whether the output may end here.
    package var isComplete: Bool { withAutomaton { $0.isComplete(state) } }

    /// Whether the output is complete and nothing can follow.
    package var isFinished: Bool { withAutomaton { $0.isComplete(state) && $0.threads(of: state).count == 1 } }

    /// The bytes that every continuation starts with. They may end inside a character.
    package var forcedBytes: [UInt8] {
        withAutomaton { automaton in
            var bytes = [UInt8]()
            var state = state
            while bytes.count < Self.longestForcedText, !automaton.isComplete(state),
                automaton.awaitedTokens(at: state).isEmpty, case let exits = automaton.exits(from: state, limit: 2),
                exits.count == 1
            {
                bytes.append(exits[0].byte)
                state = exits[0].target
            }
            return bytes
        }
    }

    package func allows(_ token: Int32) -> Bool {
        var copy = self
        return copy.advance(token)
    }

    /// Moves past `token`. If it is not allowed, returns `false` and stays.
    @discardableResult package mutating func advance(_ token: Int32) -> Bool {
        move(to: withAutomaton { $0.target(from: state, onToken: token, spelled: tokens.bytes(of: token)) })
    }

    /// Moves past `bytes`. If they are not allowed, returns `false` and stays.
    @discardableResult package mutating func advance(bytes: some Sequence<UInt8>) -> Bool {
        move(to: withAutomaton { $0.target(from: state, on: bytes) })
    }

    /// A pattern can force a great deal of text, which is then reported a part at a time.
    private static let longestForcedText: Int = 1024

    private mutating func move(to target: State) -> Bool {
        if target != .dead { state = target }
        return target != .dead
    }

    func withAutomaton<Result: Sendable>(_ body: (inout Automaton) -> Result) -> Result {
        shared.masker.withLock { body(&$0.automaton) }
    }
}
