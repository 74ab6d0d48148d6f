/// Maps tool names onto the `[A-Za-z0-9_-]{1,64}` that servers accept, and back. Their order has no effect.
struct ToolNames: Sendable {
    private static let lengthLimit: Int = 64

    private var wireNames: [String: String] = [:]

    init(_ names: Set<String>) {
        var taken: Set<String> = names.filter { Self.legalized($0) == $0 }
        for name in names.subtracting(taken).sorted() {
            var candidate = Self.legalized(name)
            var number = 1
            while !taken.insert(candidate).inserted {
                number += 1
                candidate = Self.legalized(name).prefix(Self.lengthLimit - "_\(number)".count) + "_\(number)"
            }
            wireNames[name] = candidate
        }
    }

    func wireName(of name: String) -> String { wireNames[name] ?? Self.legalized(name) }

    func original(of wireName: String) -> String { wireNames.first { $0.value == wireName }?.key ?? wireName }

    private static func legalized(_ name: String) -> String {
        let legal: [Character] = name.prefix(lengthLimit).map {
            $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") ? $0 : "_"
        }
        return legal.isEmpty ? "_" : String(legal)
    }
}
