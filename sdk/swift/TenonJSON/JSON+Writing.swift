extension JSON: CustomStringConvertible {
    /// How whitespace is placed. Every layout leaves `/` and non-ASCII text unescaped.
    package enum Layout: Sendable {
        /// No whitespace.
        case compact
        /// One line with a space after `,` and `:`, as Python writes and as models saw in training.
        case spaced
        /// A line per element, indented by this many spaces per level.
        case indented(Int)
    }

    static let shortEscapes: KeyValuePairs<Unicode.Scalar, Unicode.Scalar> = [
        "\"": "\"", "\\": "\\", "\n": "n", "\r": "r", "\t": "t", "\u{8}": "b", "\u{C}": "f",
    ]

    package var description: String { text(.spaced) }

    package func text(_ layout: Layout = .compact) -> String {
        var writer = Writer(layout: layout)
        writer.write(self, depth: 0)
        return String(decoding: writer.bytes, as: UTF8.self)
    }

    private struct Writer {
        let layout: Layout
        var bytes: [UInt8] = []

        mutating func write(_ value: JSON, depth: Int) {
            switch value {
            case .null: bytes += "null".utf8
            case .bool(let value): bytes += value.description.utf8
            case .number(let value): bytes += value.description.utf8
            case .string(let value): write(quoting: value)
            case .array(let elements):
                write(elements, between: ("[", "]"), depth: depth) { $0.write($1, depth: depth + 1) }
            case .object(let members):
                write(members, between: ("{", "}"), depth: depth) { writer, member in
                    writer.write(quoting: member.key)
                    if case .compact = writer.layout { writer.bytes += ":".utf8 } else { writer.bytes += ": ".utf8 }
                    writer.write(member.value, depth: depth + 1)
                }
            }
        }

        private mutating func write<Elements: Collection>(
            _ elements: Elements, between brackets: (Unicode.Scalar, Unicode.Scalar), depth: Int,
            each: (inout Self, Elements.Element) -> Void
        ) {
            bytes += brackets.0.utf8
            for (offset, element) in elements.enumerated() {
                if offset > 0 {
                    if case .spaced = layout { bytes += ", ".utf8 } else { bytes += ",".utf8 }
                }
                breakLine(depth: depth + 1)
                each(&self, element)
            }
            if !elements.isEmpty { breakLine(depth: depth) }
            bytes += brackets.1.utf8
        }

        private mutating func breakLine(depth: Int) {
            guard case .indented(let width) = layout else { return }
            bytes.append(UInt8(ascii: "\n"))
            bytes += repeatElement(UInt8(ascii: " "), count: max(0, width) * depth)
        }

        private mutating func write(quoting text: String) {
            bytes.append(UInt8(ascii: "\""))
            for byte in text.utf8 {
                if byte >= 0x20, byte != UInt8(ascii: "\""), byte != UInt8(ascii: "\\") {
                    bytes.append(byte)
                } else if let escape = JSON.shortEscapes.first(where: { $0.key == Unicode.Scalar(byte) }) {
                    bytes += "\\\(escape.value)".utf8
                } else {
                    bytes += "\\u00\(byte < 0x10 ? "0" : "")\(String(byte, radix: 16))".utf8
                }
            }
            bytes.append(UInt8(ascii: "\""))
        }
    }
}
