extension JSON {
    /// The deepest nesting of arrays and objects that is read.
    package static let maximumDepth: Int = 256
    /// The same for Tenon's own files, which put values of that depth inside others.
    package static let maximumStoredDepth: Int = maximumDepth + 16

    /// Reads one JSON value. A leading byte-order mark is ignored, and the last of two equal keys wins.
    package init(parsing bytes: some Sequence<UInt8>, maximumDepth: Int = maximumDepth) throws(SyntaxError) {
        var parser = Parser(bytes: Array(bytes), acceptsPrefix: false, maximumDepth: maximumDepth)
        self = try parser.document() ?? .null
    }

    /// Reads JSON as editors keep their settings, with comments and trailing commas.
    package init(parsingSettings text: String) throws(SyntaxError) {
        var parser = Parser(bytes: Array(text.utf8), acceptsPrefix: false, isLenient: true)
        self = try parser.document() ?? .null
    }

    package init(parsing text: String) throws(SyntaxError) { try self.init(parsing: text.utf8) }

    /// Reads as much as is certain of a value whose text may be cut off, such as one still being generated.
    ///
    /// Open strings, arrays and objects are closed. A member whose value has not begun is left out.
    package static func parsePrefix(_ text: String) throws(SyntaxError) -> (value: JSON?, isComplete: Bool) {
        var parser = Parser(bytes: Array(text.utf8), acceptsPrefix: true)
        return (try parser.document(), !parser.wasCut)
    }

    /// Text that is not JSON, and where.
    package struct SyntaxError: Error, Equatable, CustomStringConvertible {
        package let reason: String
        package let line: Int
        package let column: Int

        package var description: String { "line \(line), column \(column): \(reason)" }
    }

    /// A recursive-descent parser. Its methods return `nil` only where a prefix ends before a value takes shape.
    struct Parser {
        let bytes: [UInt8]
        let acceptsPrefix: Bool
        var maximumDepth: Int = JSON.maximumDepth
        var isLenient: Bool = false
        var position: Int = 0
        var wasCut: Bool = false

        var next: UInt8? { position < bytes.count ? bytes[position] : nil }

        mutating func document() throws(SyntaxError) -> JSON? {
            if bytes.starts(with: "\u{FEFF}".utf8) { position = 3 }
            let value: JSON? = try value(depth: 0)
            skipSpace()
            guard next == nil else { throw error("expected nothing after the value") }
            return value
        }

        private mutating func value(depth: Int) throws(SyntaxError) -> JSON? {
            skipSpace()
            if take("\"") { return .string(try string()) }
            if take("{") { return .object(try object(depth: depth + 1)) }
            if take("[") { return .array(try array(depth: depth + 1)) }
            switch next {
            case UInt8(ascii: "t"): return try word("true") ? true : nil
            case UInt8(ascii: "f"): return try word("false") ? false : nil
            case UInt8(ascii: "n"): return try word("null") ? .null : nil
            default: return try number().map(JSON.number)
            }
        }

        private mutating func object(depth: Int) throws(SyntaxError) -> Object {
            var object = Object()
            try elements(until: "}", depth: depth) { parser throws(SyntaxError) in
                guard parser.take("\"") else { return try parser.stop(expecting: "a key in double quotes") }
                let key = try parser.string()
                parser.skipSpace()
                guard parser.take(":") else { return try parser.stop(expecting: "':' after the key") }
                if let value = try parser.value(depth: depth) { object[key] = value }
            }
            return object
        }

        private mutating func array(depth: Int) throws(SyntaxError) -> [JSON] {
            var array: [JSON] = []
            try elements(until: "]", depth: depth) { parser throws(SyntaxError) in
                if let value = try parser.value(depth: depth) { array.append(value) }
            }
            return array
        }

        private mutating func elements(
            until closer: Unicode.Scalar, depth: Int, read: (inout Self) throws(SyntaxError) -> Void
        ) throws(SyntaxError) {
            guard depth <= maximumDepth else { throw error("nested more than \(maximumDepth) levels deep") }
            skipSpace()
            if take(closer) { return }
            repeat {
                skipSpace()
                if isLenient, take(closer) { return }
                try read(&self)
                skipSpace()
            } while take(",")
            if !take(closer) { try stop(expecting: "',' or '\(closer)'") }
        }

        private mutating func word(_ word: String) throws(SyntaxError) -> Bool {
            if word.unicodeScalars.allSatisfy({ take($0) }) { return true }
            try stop(expecting: "'\(word)'")
            return false
        }

        private mutating func number() throws(SyntaxError) -> Number? {
            let start = position
            _ = take("-")
            guard take("0") || skipDigits() > 0 else {
                try stop(expecting: position == start ? "a value" : "a digit")
                return nil
            }
            var end = position
            if take(".") {
                if skipDigits() > 0 { end = position } else { try stop(expecting: "a digit after '.'") }
            }
            if take("e") || take("E") {
                _ = take("+") || take("-")
                let count = skipDigits()
                guard count <= 9 else { throw error("the exponent has more than 9 digits") }
                if count > 0 { end = position } else { try stop(expecting: "a digit in the exponent") }
            }
            return Number(checked: String(decoding: bytes[start..<end], as: UTF8.self))
        }

        private mutating func skipDigits() -> Int {
            let start = position
            while let byte = next, (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte) { position += 1 }
            return position - start
        }

        private mutating func skipSpace() {
            repeat {
                while let byte = next, byte == 0x20 || byte == 0x0A || byte == 0x0D || byte == 0x09 { position += 1 }
            } while isLenient && skipComment()
        }

        private mutating func skipComment() -> Bool {
            for (opening, closing) in [("//", "\n"), ("/*", "*/")] where bytes[position...].starts(with: opening.utf8) {
                position = bytes[(position + 2)...].firstRange(of: Array(closing.utf8))?.upperBound ?? bytes.count
                return true
            }
            return false
        }

        mutating func take(_ character: Unicode.Scalar) -> Bool {
            guard next == UInt8(ascii: character) else { return false }
            position += 1
            return true
        }

        /// Throws, unless this is the end of a prefix.
        mutating func stop(expecting what: String) throws(SyntaxError) {
            guard next == nil else { throw error("expected \(what)") }
            guard acceptsPrefix else { throw error("the text ends where \(what) should be") }
            wasCut = true
        }

        func error(_ reason: String) -> SyntaxError {
            let lines: [ArraySlice<UInt8>] = bytes[..<position].split(separator: 0x0A, omittingEmptySubsequences: false)
            let column = lines.last?.count { !UTF8.isContinuation($0) } ?? 0
            return SyntaxError(reason: reason, line: lines.count, column: column + 1)
        }
    }
}
