/// Python's string operations, keeping each character's mark.
extension MarkedText {
    func contains(_ other: MarkedText) -> Bool { other.isEmpty || elements.firstRange(of: other.elements) != nil }

    func hasPrefix(_ other: MarkedText) -> Bool { elements.starts(with: other.elements) }

    func hasSuffix(_ other: MarkedText) -> Bool { elements.suffix(other.count).elementsEqual(other.elements) }

    /// Without `characters`, or else white space, at the chosen ends.
    func stripped(of characters: MarkedText? = nil, leading: Bool = true, trailing: Bool = true) -> MarkedText {
        let set = characters.map { Set($0.elements) }
        let isStripped = { (element: Element) in set?.contains(element) ?? element.scalar.isPythonSpace }
        var rest = leading ? elements.drop(while: isStripped) : elements[...]
        while trailing, let last = rest.last, isStripped(last) { rest.removeLast() }
        return MarkedText(rest)
    }

    /// Splits at `separator`, or else at runs of white space.
    func split(separator: MarkedText?, maxSplits: Int = .max) -> [MarkedText] {
        guard let separator else {
            return elements.split(maxSplits: maxSplits) { $0.scalar.isPythonSpace }
                .map { MarkedText($0).stripped(trailing: false) }.filter { !$0.isEmpty }
        }
        return elements.split(separator: separator.elements, maxSplits: maxSplits, omittingEmptySubsequences: false)
            .map { MarkedText($0) }
    }

    func uppercased() -> MarkedText { mappingScalars(\.properties.uppercaseMapping) }

    func lowercased() -> MarkedText { mappingScalars(\.properties.lowercaseMapping) }

    func capitalized() -> MarkedText {
        MarkedText(elements.prefix(1)).uppercased() + MarkedText(elements.dropFirst()).lowercased()
    }

    func titleCased() -> MarkedText {
        var startsWord = true
        return mappingScalars { scalar in
            defer { startsWord = !scalar.properties.isCased }
            return startsWord ? scalar.properties.titlecaseMapping : scalar.properties.lowercaseMapping
        }
    }

    private func mappingScalars(_ transform: (Unicode.Scalar) -> String) -> MarkedText {
        MarkedText(
            elements.flatMap { element in
                transform(element.scalar).unicodeScalars.map { Element($0, isData: element.isData) }
            })
    }
}

extension Unicode.Scalar {
    var isPythonSpace: Bool { properties.isWhitespace || (0x1C...0x1F).contains(value) }
}
