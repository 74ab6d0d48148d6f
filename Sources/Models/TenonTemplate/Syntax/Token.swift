/// A lexical unit of a template.
struct Token {
    enum Kind: Equatable {
        case text(String)
        case outputStart
        case blockStart
        case tagEnd
        case name(String)
        case literal(Value)
        case symbol(String)
        case end
    }

    let kind: Kind
    let line: Int
}

extension Token.Kind: CustomStringConvertible {
    var description: String {
        switch self {
        case .text: "text"
        case .outputStart: "'{{'"
        case .blockStart: "'{%'"
        case .tagEnd: "the end of the tag"
        case .name(let text), .symbol(let text): "'\(text)'"
        case .literal(let value): value.kind
        case .end: "the end of the template"
        }
    }
}
