/// A list of byte strings in one allocation, so that a vocabulary of 150,000 tokens loads in milliseconds.
package struct ByteStrings: RandomAccessCollection, Equatable, Sendable {
    private var storage: [UInt8] = []
    private var boundaries = [0]

    package init() {}

    package init(_ strings: some Sequence<some Sequence<UInt8>>) {
        for string in strings { append(string) }
    }

    package var startIndex: Int { 0 }
    package var endIndex: Int { boundaries.count - 1 }

    package subscript(index: Int) -> ArraySlice<UInt8> {
        storage[boundaries[index]..<boundaries[index + 1]]
    }

    /// Lends one string without the reference counting that a slice costs.
    package func withBytes<Result>(at index: Int, _ body: (UnsafeRawBufferPointer) -> Result) -> Result {
        storage.withUnsafeBytes {
            body(UnsafeRawBufferPointer(rebasing: $0[boundaries[index]..<boundaries[index + 1]]))
        }
    }

    package mutating func append(_ string: UnsafeRawBufferPointer) {
        storage.append(contentsOf: string.assumingMemoryBound(to: UInt8.self))
        boundaries.append(storage.count)
    }

    package mutating func append(_ string: some Sequence<UInt8>) {
        storage.append(contentsOf: string)
        boundaries.append(storage.count)
    }
}
