/// As much of RFC 3986 as `$id` and `$ref` need. These addresses are only names: nothing is ever fetched.
enum URI {
    /// Splits off the fragment, and decodes its percent escapes.
    static func split(_ reference: String) -> (address: String, fragment: String) {
        let address = reference.utf8.prefix { $0 != UInt8(ascii: "#") }
        var rest = reference.utf8[address.endIndex...].dropFirst()
        var fragment: [UInt8] = []
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "%"), let value = UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16)
            {
                fragment.append(value)
                rest = rest.dropFirst(2)
            } else {
                fragment.append(byte)
            }
        }
        return (String(decoding: address, as: UTF8.self), String(decoding: fragment, as: UTF8.self))
    }

    /// Resolves an address that has no fragment.
    static func resolve(_ address: String, against base: String) -> String {
        if address.isEmpty { return base }
        if address.prefix(while: { $0 != "/" }).contains(":") { return address }
        let scheme = base.firstIndex(of: ":").map { base[...$0] } ?? ""
        if address.hasPrefix("//") { return scheme + address }
        let rest: Substring = base.dropFirst(scheme.count)
        let authority = rest.hasPrefix("//") ? "//" + rest.dropFirst(2).prefix { $0 != "/" } : ""
        var segments: [Substring] =
            address.hasPrefix("/") ? [] : rest.dropFirst(authority.count).split(separator: "/")
        if !base.hasSuffix("/") { _ = segments.popLast() }
        for segment in address.split(separator: "/") where segment != "." {
            if segment == ".." { _ = segments.popLast() } else { segments.append(segment) }
        }
        let isRooted = !authority.isEmpty || rest.hasPrefix("/")
        return scheme + authority + (isRooted ? "/" : "") + segments.joined(separator: "/")
            + (address.hasSuffix("/") && !segments.isEmpty ? "/" : "")
    }
}
