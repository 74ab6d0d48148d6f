/// A deterministic automaton over bytes for a program, built as far as it is explored.
///
/// A state is the set of ways in which the text so far can be read. No thread is ever made that cannot be completed,
/// so a text is a valid beginning exactly when its state is not ``State/dead``.
struct Automaton: ~Copyable, Sendable {
    /// Past this depth, values take the shortest way out, so that they stay within what the JSON parser reads.
    static let freeDepth: Int = 120

    let program: Program
    var states = StateTable()
    /// The threads of the state being made.
    var pending: [Thread] = []
    /// The lists and permutations that have been resumed for that state. It stops loops over empty parts.
    var resumed: [Thread] = []
    var permutations = Interner<BitSet>()
    var memberships = Interner<Membership>()
    /// One for each of ``memberships``.
    var prospects: [Membership.Prospects] = []
    private var transitions = IntegerTable()
    private var knownFirstBytes: [ByteSet?] = []

    init(_ program: Program) { self.program = program }

    mutating func start() -> State {
        enter(program.root, parent: states.state(of: Thread(.end, parent: .dead)))
        return finishState()
    }

    func threads(of state: State) -> [Thread] { states.threads(of: state).map { states[thread: $0] } }

    func isComplete(_ state: State) -> Bool { states.threads(of: state).contains { states[thread: $0].frame == .end } }

    @inline(__always) mutating func target(from state: State, on byte: UInt8) -> State {
        let key = UInt64(truncatingIfNeeded: state.number << 8 | Int(byte))
        return transitions[key].map(State.init) ?? addTransition(from: state, on: byte, key: key)
    }

    mutating func target(from state: State, on bytes: some Sequence<UInt8>) -> State {
        bytes.reduce(state) { target(from: $0, on: $1) }
    }

    /// The state after a token, which the grammar may want for itself or for its `bytes`.
    mutating func target(from state: State, onToken token: Int32, spelled bytes: ArraySlice<UInt8>) -> State {
        let spelled: State = bytes.isEmpty ? .dead : target(from: state, on: bytes)
        guard program.tokens.contains(token) else { return spelled }
        for index in states.threads(of: state) { read(token: token, in: states[thread: index]) }
        return states.union(spelled, finishState())
    }

    /// The tokens that the grammar wants here by number.
    mutating func awaitedTokens(at state: State) -> [Int32] {
        program.tokens.filter { target(from: state, onToken: $0, spelled: []) != .dead }
    }

    /// Up to `limit` of the bytes that may come next.
    mutating func exits(from state: State, limit: Int) -> [(byte: UInt8, target: State)] {
        let candidates = firstBytes(of: state)
        var exits: [(byte: UInt8, target: State)] = []
        for byte in UInt8.min...UInt8.max where candidates.contains(byte) && exits.count < limit {
            if case let target = target(from: state, on: byte), target != .dead { exits.append((byte, target)) }
        }
        return exits
    }

    /// Every byte that may come next, and perhaps some that may not. It spares trying all 256.
    mutating func firstBytes(of state: State) -> ByteSet {
        while knownFirstBytes.count <= state.number { knownFirstBytes.append(nil) }
        if let bytes = knownFirstBytes[state.number] { return bytes }
        let bytes: ByteSet = states.threads(of: state).reduce(ByteSet()) {
            $0 | firstBytes(of: states[thread: $1].frame)
        }
        knownFirstBytes[state.number] = bytes
        return bytes
    }

    mutating func add(_ frame: Frame, parent: State) { pending.append(Thread(frame, parent: parent)) }

    /// The state that goes on at `frame` once a part within it is done.
    mutating func suspend(_ frame: Frame, parent: State) -> State { states.state(of: Thread(frame, parent: parent)) }

    private mutating func finishState() -> State {
        if !resumed.isEmpty { resumed.removeAll() }
        return states.state(taking: &pending)
    }

    private mutating func addTransition(from state: State, on byte: UInt8, key: UInt64) -> State {
        for index in states.threads(of: state) { read(byte, in: states[thread: index]) }
        let target = finishState()
        transitions.insert(target.number, for: key)
        return target
    }

    private mutating func read(_ byte: UInt8, in thread: Thread) {
        let parent = thread.parent
        switch thread.frame {
        case .end, .node, .token: break
        case .literal(let literal, let offset): read(byte, in: literal, at: offset, parent: parent)
        case .gap(let gap): if let next = gap.after(byte) { enter(next, parent: parent) }
        case .value(let node): begin(node, with: .byte(byte), parent: parent)
        case .number(let rule, let numeral): read(byte, in: rule, after: numeral, parent: parent)
        case .text(let text): read(byte, in: text, parent: parent)
        case .key(let key): read(byte, in: key, parent: parent)
        case .array(let rule, let container): read(.byte(byte), in: rule, container, parent: parent)
        case .object(let rule, let container): read(.byte(byte), in: rule, container, parent: parent)
        }
    }

    private mutating func read(token: Int32, in thread: Thread) {
        let parent = thread.parent
        switch thread.frame {
        case .token(token): resume(parent)
        case .value(let node): begin(node, with: .token(token), parent: parent)
        case .text(let text) where text.quoting == .delimited(by: token): if text.canEnd { resume(parent) }
        case .array(let rule, let container): read(.token(token), in: rule, container, parent: parent)
        case .object(let rule, let container): read(.token(token), in: rule, container, parent: parent)
        default: break
        }
    }
}

/// What is read in one step.
enum Symbol: Equatable {
    case byte(UInt8)
    case token(Int32)

    init(_ character: Unicode.Scalar) { self = .byte(UInt8(ascii: character)) }
}
