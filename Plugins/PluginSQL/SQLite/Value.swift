import CSQLite

/// What a cell holds.
package enum Value: Hashable, Sendable {
    case null
    case integer(Int)
    case real(Double)
    case text(String)
    case blob([UInt8])

    init(_ value: OpaquePointer?) {
        switch sqlite3_value_type(value) {
        case SQLITE_INTEGER: self = .integer(Int(sqlite3_value_int64(value)))
        case SQLITE_FLOAT: self = .real(sqlite3_value_double(value))
        case SQLITE_TEXT:
            let text = UnsafeBufferPointer(start: sqlite3_value_text(value), count: Int(sqlite3_value_bytes(value)))
            self = .text(String(decoding: text, as: UTF8.self))
        case SQLITE_BLOB:
            self = .blob(
                Array(UnsafeRawBufferPointer(start: sqlite3_value_blob(value), count: Int(sqlite3_value_bytes(value)))))
        default: self = .null
        }
    }

    package var integer: Int? { if case .integer(let number) = self { number } else { nil } }
    /// The number, whether or not it is whole.
    package var real: Double? { if case .real(let number) = self { number } else { integer.map(Double.init) } }
    package var text: String? { if case .text(let text) = self { text } else { nil } }
    package var blob: [UInt8]? { if case .blob(let bytes) = self { bytes } else { nil } }

    /// The value on one line, so that a row is a line. Text beyond `length` characters is marked as cut.
    package func shown(length: Int = 500) -> String {
        switch self {
        case .null: return "NULL"
        case .integer(let number): return String(number)
        case .real(let number): return Self.digits(of: number)
        case .blob(let bytes): return "[\(bytes.count) bytes]"
        case .text(let text):
            let start = text.prefix(length)
            return start.map { $0.isNewline ? #"\n"# : $0 == "|" ? #"\|"# : String($0) }.joined()
                + (start.endIndex < text.endIndex ? "[cut]" : "")
        }
    }

    /// The value as a query would write it, cut if it is long.
    package var literal: String {
        text.map { "'\(Value.text($0.replacing("'", with: "''")).shown(length: 40))'" } ?? shown()
    }

    /// A number as SQLite prints it, to 15 digits, which hides the error of adding binary fractions.
    private static func digits(of number: Double) -> String {
        guard let text = withVaList([number], { sqlite3_vmprintf("%!.15g", $0) }) else { return String(number) }
        defer { sqlite3_free(text) }
        return String(cString: text)
    }
}
