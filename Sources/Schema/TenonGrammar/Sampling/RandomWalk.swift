import TenonSupport

/// Writes text as a model with no sense at all would, by taking any token that the mask allows.
///
/// Such a model would rarely finish, so now and then, and always once it has wandered for long enough, the walk
/// takes a byte that leads toward the end.
package struct RandomWalk {
    package enum Failure: Error, Equatable {
        /// The output was not complete, and no token was allowed.
        case stuck(after: String)
        /// The mask allowed a token that the matcher then refused.
        case refused(token: Int32, after: String)
        case endless
    }

    private static let longestText: Int = 1_000_000

    private let tokens: TokenIndex
    private var random: SeededGenerator

    package init(tokens: TokenIndex, seed: UInt64) {
        self.tokens = tokens
        random = SeededGenerator(seed: seed)
    }

    /// The bytes of one complete output, of which about the first `wandering` tokens are random.
    package mutating func text(from start: Matcher, wandering: Int = 200) throws(Failure) -> [UInt8] {
        var matcher = start
        var text = [UInt8]()
        var steps = 0
        while !matcher.isFinished, !(matcher.isComplete && steps >= wandering) {
            guard text.count < Self.longestText else { throw .endless }
            var sofar: String { String(decoding: text, as: UTF8.self) }
            let mask = matcher.mask
            guard var token = member(of: mask) else {
                if matcher.isComplete { break }
                throw .stuck(after: sofar)
            }
            if steps >= wandering || Int.random(in: 0..<4, using: &random) == 0 {
                let exits = matcher.withAutomaton { [state = matcher.state] in $0.shortestExits(from: state) }
                let allowed: [Int32] = exits.compactMap(tokens.token(spelling:)).filter {
                    mask[Int($0) / 64] >> ($0 % 64) & 1 == 1
                }
                token = allowed.randomElement(using: &random) ?? token
            }
            guard matcher.advance(token) else { throw .refused(token: token, after: sofar) }
            text += tokens.bytes(of: token)
            steps += 1
        }
        return text
    }

    private mutating func member(of mask: [UInt64]) -> Int32? {
        let count = mask.reduce(0) { $0 + $1.nonzeroBitCount }
        guard count > 0 else { return nil }
        var rank = Int.random(in: 0..<count, using: &random)
        var index = 0
        while rank >= mask[index].nonzeroBitCount { (rank, index) = (rank - mask[index].nonzeroBitCount, index + 1) }
        let word: UInt64 = (0..<rank).reduce(mask[index]) { word, _ in word & (word - 1) }
        return Int32(index * 64 + word.trailingZeroBitCount)
    }
}

extension Automaton {
    /// The next bytes that seem to leave the least to write.
    fileprivate mutating func shortestExits(from state: State) -> [UInt8] {
        let closers: ByteSet = "]}"
        let ranked: [(byte: UInt8, cost: Int)] = exits(from: state, limit: 256).map { byte, target in
            (byte, 2 * (threads(of: target).map(\.frame.distanceToEnd).min() ?? 0) + (closers.contains(byte) ? 0 : 1))
        }
        let least: Int? = ranked.map(\.cost).min()
        return ranked.filter { $0.cost == least }.map(\.byte)
    }
}

extension Frame {
    private static let nesting: Int = 1 << 20

    /// A rough measure. It prefers declared names to others, whole characters to parts, and scalars to containers.
    fileprivate var distanceToEnd: Int {
        switch self {
        case .text(let text): text.distanceToEnd
        case .array(let rule, let place) where place.phase == .opened: Self.nesting + rule.object.counts.min
        case .object(let rule, let place) where place.phase == .opened:
            Self.nesting + max(rule.object.counts.min, rule.object.members.count(where: \.isRequired))
        case .object(_, let place) where place.phase == .afterKey: 1
        default: 0
        }
    }
}

extension Frame.Text {
    fileprivate var distanceToEnd: Int {
        let rule = rule.object
        let missing = rule.shortestCompletion(from: state, count: count) ?? 0
        guard spelling != .whole else { return 2 * missing + 2 }
        let drawsNearer = spelling.canBecome(escapesAnything: rule.isFreeText) { scalars in
            rule.dfa.target(from: state, onAnyOf: scalars) {
                rule.shortestCompletion(from: $0, count: count + 1) == missing - 1
            } != nil
        }
        return 2 * missing + (drawsNearer ? 1 : 3)
    }
}
