extension Vocabulary {
    package enum Fragment: Equatable, Sendable {
        case text(String)
        case marker(Token)
    }

    /// Cuts a template's own text at each marker, preferring the longest where several start together.
    ///
    /// Join neighbouring text and data before encoding them, so that tokens fall where the model expects.
    package func split(trusted text: String) -> [Fragment] {
        let source = Array(text.utf8)
        var fragments: [Fragment] = []
        var textStart = 0
        var position = 0
        func endText() {
            guard textStart < position else { return }
            fragments.append(.text(String(decoding: source[textStart..<position], as: UTF8.self)))
        }
        while position < source.count {
            let rest = source[position...]
            guard let marker = markersByFirstByte[source[position]]?.first(where: { rest.starts(with: bytes(of: $0)) })
            else {
                position += 1
                continue
            }
            endText()
            fragments.append(.marker(marker))
            position += bytes(of: marker).count
            textStart = position
        }
        endText()
        return fragments
    }
}
