/// RFC 6901 pointers, which name places in schemas and in values.
enum JSONPointer {
    static func appending(_ key: String, to pointer: String) -> String {
        guard key.utf8.contains(where: { $0 == UInt8(ascii: "~") || $0 == UInt8(ascii: "/") }) else {
            return pointer + "/" + key
        }
        return pointer + "/" + key.unicodeScalars.map { $0 == "~" ? "~0" : $0 == "/" ? "~1" : String($0) }.joined()
    }

    static func keys(of pointer: String) -> [String] {
        pointer.utf8.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).dropFirst().map { bytes in
            let key = String(decoding: bytes, as: UTF8.self)
            return bytes.contains(UInt8(ascii: "~")) ? key.replacing("~1", with: "/").replacing("~0", with: "~") : key
        }
    }
}
