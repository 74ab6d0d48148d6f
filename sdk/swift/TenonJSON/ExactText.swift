/// A string that compares by code points, where `String` treats "é" and "e" with a combining accent as equal.
package struct ExactText: Hashable, Sendable {
    package let string: String

    package init(_ string: String) { self.string = string }

    package static func == (left: Self, right: Self) -> Bool {
        // Equivalent spellings of one length are rare, so the quick checks settle nearly every case.
        left.string.utf8.count == right.string.utf8.count && left.string == right.string
            && left.string.utf8.elementsEqual(right.string.utf8)
    }
}
