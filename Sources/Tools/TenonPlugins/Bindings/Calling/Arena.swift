/// Zeroed memory for C to use, all freed together.
final class Arena {
    private var blocks: [UnsafeMutableRawPointer] = []

    deinit { for block in blocks { block.deallocate() } }

    /// A block with spare zeros after it: they end any text, and libffi widens small results into them.
    func allocate(_ size: Int) -> UnsafeMutableRawPointer {
        let block: UnsafeMutableRawPointer = .allocate(byteCount: size + 16, alignment: 16)
        block.initializeMemory(as: UInt8.self, repeating: 0, count: size + 16)
        blocks.append(block)
        return block
    }

    func copy<Element: BitwiseCopyable>(_ elements: [Element]) -> UnsafeMutablePointer<Element> {
        allocate(elements.count * MemoryLayout<Element>.stride)
            .initializeMemory(as: Element.self, from: elements, count: elements.count)
    }
}
