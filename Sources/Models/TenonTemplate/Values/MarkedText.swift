/// Text in which every character remembers whether it is markup, which may spell a control token, or data, which
/// never does.
///
/// Comparison ignores the marks. A string literal is markup.
package struct MarkedText: Sendable, Hashable {
    /// One Unicode scalar and its mark.
    package struct Element: Sendable, Hashable {
        private static let dataBit: UInt32 = 1 << 31
        private let bits: UInt32

        init(_ scalar: Unicode.Scalar, isData: Bool) { bits = scalar.value | (isData ? Self.dataBit : 0) }

        package var scalar: Unicode.Scalar { Unicode.Scalar(bits & ~Self.dataBit) ?? "\u{FFFD}" }
        package var isData: Bool { bits & Self.dataBit != 0 }

        package static func == (left: Self, right: Self) -> Bool { (left.bits ^ right.bits) & ~dataBit == 0 }
        package func hash(into hasher: inout Hasher) { hasher.combine(bits & ~Self.dataBit) }
    }

    /// A stretch of text with one mark.
    package struct Run: Sendable, Equatable {
        package var text: String
        package let isData: Bool
    }

    package private(set) var elements: [Element]

    package init(_ elements: some Sequence<Element> = []) { self.elements = Array(elements) }

    package init(markup: String) { elements = markup.unicodeScalars.map { Element($0, isData: false) } }

    package init(data: String) { elements = data.unicodeScalars.map { Element($0, isData: true) } }

    /// The number of Unicode scalars, which is a string's length in Python.
    package var count: Int { elements.count }

    package var isEmpty: Bool { elements.isEmpty }

    package var string: String { String(String.UnicodeScalarView(elements.lazy.map(\.scalar))) }

    package var runs: [Run] {
        elements.reduce(into: []) { runs, element in
            if runs.last?.isData != element.isData { runs.append(Run(text: "", isData: element.isData)) }
            runs[runs.count - 1].text.unicodeScalars.append(element.scalar)
        }
    }

    package static func += (left: inout MarkedText, right: MarkedText) { left.elements += right.elements }

    package static func + (left: MarkedText, right: MarkedText) -> MarkedText {
        MarkedText(left.elements + right.elements)
    }
}

extension MarkedText: ExpressibleByStringLiteral {
    package init(stringLiteral value: String) { self.init(markup: value) }
}
