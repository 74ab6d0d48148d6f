/// A position within one part of a grammar.
enum Frame: Equatable, Sendable {
    /// The output may end.
    case end
    /// Where to go on in a sequence, list or permutation once the part being read is done. It reads nothing itself.
    case node(Int, progress: Int, isAfterSeparator: Bool)
    case literal(Unowned<Literal>, offset: Int)
    case token(Int32)
    case gap(Gap)
    /// Before a ``Program/Node/value(_:site:)``.
    case value(node: Int)
    case number(Unowned<NumberRule>, Numeral)
    case text(Text)
    case key(Key)
    case array(Unowned<ArrayRule>, Container)
    case object(Unowned<ObjectRule>, Container)

    /// Inside a string.
    struct Text: Equatable, Sendable {
        let rule: Unowned<TextRule>
        let quoting: Quoting
        /// Whether `\u` is kept for places where only a control character can come.
        var avoidsEscapes: Bool = false
        var state: Int = 0
        var count: Int = 0
        var spelling: Spelling = .whole
    }

    /// Inside the name of a declared property.
    struct Key: Equatable, Sendable {
        let rule: Unowned<ObjectRule>
        let site: Int
        /// The number of the object's ``Membership``.
        let progress: Int
        var node: Int = 0
        var spelling: Spelling = .whole
    }

    /// Between the brackets of an array or an object.
    struct Container: Equatable, Sendable {
        enum Phase: UInt8 {
            case opened, afterComma, afterKey, afterColon, afterElement
            /// After whitespace that follows an element.
            case closing
        }

        let site: Int
        /// An array's count of items, or the number of an object's ``Membership``.
        var progress: Int
        /// The shape of the value that follows a key.
        var value: Shape.ID = Shape.none
        var phase: Phase
        var gap: Gap

        func moved(to phase: Phase, gap: Gap) -> Self {
            Self(
                site: site, progress: progress, value: phase == .afterColon ? value : Shape.none, phase: phase, gap: gap
            )
        }

        fileprivate func code(of rule: Int) -> UInt64 {
            UInt64(site).mixed(with: rule).mixed(with: progress)
                .mixed(with: value << 16 | Int(phase.rawValue) << 8 | Int(gap.code))
        }
    }

    var isContainer: Bool {
        switch self {
        case .array, .object: true
        default: false
        }
    }

    /// A hash, which also orders frames.
    var code: UInt64 {
        switch self {
        case .end: 0
        case .node(let node, let progress, let isAfter):
            UInt64(isAfter ? 1 : 2).mixed(with: node << 2).mixed(with: progress)
        case .literal(let literal, let offset): UInt64(3).mixed(with: literal.address).mixed(with: offset)
        case .token(let token): UInt64(4).mixed(with: Int(token) << 3)
        case .gap(let gap): UInt64(5).mixed(with: Int(gap.code) << 3)
        case .value(let node): UInt64(6).mixed(with: node << 3)
        case .number(let rule, let numeral): numeral.code.mixed(with: rule.address)
        case .text(let text):
            UInt64(text.spelling.code).mixed(with: text.rule.address).mixed(with: text.state).mixed(with: text.count)
        case .key(let key):
            UInt64(key.spelling.code).mixed(with: key.site << 32).mixed(with: key.progress).mixed(with: key.node)
        case .array(let rule, let container): container.code(of: rule.address)
        case .object(let rule, let container): container.code(of: rule.address)
        }
    }
}

/// One way of reading the text so far.
struct Thread: Equatable, Sendable {
    let frame: Frame
    /// The threads that go on once the frame's part is done.
    var parent: State
    let code: UInt64

    init(_ frame: Frame, parent: State) {
        self.frame = frame
        self.parent = parent
        code = frame.code
    }
}
