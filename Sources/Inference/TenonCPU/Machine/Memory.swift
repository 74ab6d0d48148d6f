import Glibc
import TenonSupport

/// Zeroed, aligned memory for the kernels. It takes up room only once it is touched, and all of it is returned at the end.
final class Memory<Element: BitwiseCopyable> {
    let start: UnsafeMutablePointer<Element>
    let count: Int

    init(count: Int) throws {
        let size = max(count, 1) * MemoryLayout<Element>.stride
        guard let region = mmap(nil, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
            region != MAP_FAILED
        else { throw TenonError(.limitExceeded, "There is no memory for \(size) more bytes. Use a shorter context.") }
        madvise(region, size, MADV_HUGEPAGE)
        start = region.bindMemory(to: Element.self, capacity: count)
        self.count = count
    }

    deinit {
        munmap(start, max(count, 1) * MemoryLayout<Element>.stride)
    }
}

/// Equal rows in one piece of memory, typically one for each token of a batch.
struct Rows<Element: BitwiseCopyable> {
    let width: Int
    private let start: UnsafeMutablePointer<Element>
    private let memory: Memory<Element>

    init(_ count: Int, width: Int) throws {
        memory = try Memory(count: count * width)
        self.width = width
        start = memory.start
    }

    subscript(row: Int) -> UnsafeMutablePointer<Element> { start + row * width }

    func copy(row source: Int, to destination: Int) {
        self[destination].update(from: self[source], count: width)
    }
}
