extension JSON.Parser {
    /// Reads a string whose opening quote has been taken.
    mutating func string() throws(JSON.SyntaxError) -> String {
        var text: [UInt8] = []
        while true {
            let start = position
            while let byte = next, byte >= 0x20, byte != UInt8(ascii: "\""), byte != UInt8(ascii: "\\") {
                position += 1
            }
            text += bytes[start..<position]
            if take("\"") { break }
            guard take("\\") else {
                guard next == nil else { throw error("a control character in a string must be escaped") }
                try stop(expecting: "a closing quote")
                break
            }
            if let scalar = try escape() { text += scalar.utf8 }
        }
        guard let string = String(validating: text, as: UTF8.self) else { throw error("the string is not UTF-8") }
        return string
    }

    private mutating func escape() throws(JSON.SyntaxError) -> Unicode.Scalar? {
        if take("u") { return try unicodeEscape() }
        if take("/") { return "/" }
        for (scalar, letter) in JSON.shortEscapes where take(letter) { return scalar }
        try stop(expecting: "an escape such as \\n or \\\\")
        return nil
    }

    private mutating func unicodeEscape() throws(JSON.SyntaxError) -> Unicode.Scalar? {
        guard let first = try codeUnit() else { return nil }
        if let scalar = Unicode.Scalar(first) { return scalar }
        guard take("\\"), take("u") else {
            try stop(expecting: "the other half of the surrogate pair")
            return nil
        }
        guard let second = try codeUnit() else { return nil }
        guard let pair = String(validating: [first, second], as: UTF16.self) else {
            throw error("the escapes are not a surrogate pair")
        }
        return pair.unicodeScalars.first
    }

    private mutating func codeUnit() throws(JSON.SyntaxError) -> UInt16? {
        var unit: UInt16 = 0
        for _ in 0..<4 {
            guard let digit = next.flatMap({ Character(Unicode.Scalar($0)).hexDigitValue }) else {
                try stop(expecting: "four hexadecimal digits")
                return nil
            }
            unit = unit << 4 | UInt16(digit)
            position += 1
        }
        return unit
    }
}
