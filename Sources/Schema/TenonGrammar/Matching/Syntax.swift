/// What a ``Notation`` means inside a value.
enum Syntax: Equatable, Sendable {
    case json, spacedJSON
    case delimited(by: Int32)

    init(_ notation: Notation) {
        self =
            switch notation {
            case .json, .bare: .json
            case .spacedJSON: .spacedJSON
            case .delimited(let token): .delimited(by: token)
            }
    }

    /// What opens a string.
    var quote: Symbol { if case .delimited(let token) = self { .token(token) } else { Symbol("\"") } }
    var quoting: Quoting { if case .delimited(let token) = self { .delimited(by: token) } else { .json } }

    /// The whitespace inside brackets.
    var padding: Gap { self == .json ? .any : .closed }
    var afterComma: Gap { self == .spacedJSON ? .space : padding }
    var afterColon: Gap { self == .json ? .optionalSpace : afterComma }
}

/// The whitespace that may still come at one place. Every run of it is bounded.
enum Gap: Equatable, Sendable {
    /// Nothing, a space, or a new line.
    case any
    case optionalSpace
    case space
    /// After a new line.
    case indentation(left: UInt8)
    case closed

    private static let widestIndentation: UInt8 = 32

    /// Whether something else may come now.
    var canEnd: Bool { self != .space }

    var bytes: ByteSet {
        switch self {
        case .any: Self.spaceOrNewLine
        case .optionalSpace, .space: Self.spaceAlone
        case .indentation: Self.spaceOrTab
        case .closed: ByteSet()
        }
    }

    var code: UInt8 {
        switch self {
        case .indentation(let left): left
        case .any: 255
        case .optionalSpace: 254
        case .space: 253
        case .closed: 0
        }
    }

    func after(_ byte: UInt8) -> Self? {
        guard byte <= UInt8(ascii: " "), bytes.contains(byte) else { return nil }
        if case .indentation(let left) = self, left > 1 { return .indentation(left: left - 1) }
        return byte == UInt8(ascii: "\n") ? .indentation(left: Self.widestIndentation) : .closed
    }

    private static let spaceOrNewLine: ByteSet = " \n"
    private static let spaceAlone: ByteSet = " "
    private static let spaceOrTab: ByteSet = " \t"
}

/// How a string is marked off.
enum Quoting: Equatable, Sendable {
    case json
    /// Unescaped, and ended by this token.
    case delimited(by: Int32)
    /// Unescaped, and able to end wherever it is whole.
    case raw
    /// Raw, and without spaces or punctuation, so that what follows cannot be taken for more of it.
    case word
}
