package import CTenon

extension tenon_text {
    /// The bytes, for as long as they are lent.
    package var buffer: UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(start: bytes, count: bytes == nil ? 0 : max(count, 0))
    }

    /// A copy that is never freed.
    init(leaking text: String) {
        let copy = UnsafeMutableRawBufferPointer.allocate(byteCount: text.utf8.count, alignment: 1)
        copy.copyBytes(from: text.utf8)
        self.init(bytes: copy.baseAddress?.assumingMemoryBound(to: CChar.self), count: copy.count)
    }
}

extension String {
    /// Copies lent text, replacing whatever is not UTF-8.
    package init(_ text: tenon_text) { self.init(decoding: text.buffer, as: UTF8.self) }

    /// Lends the string across the C boundary.
    package func withTenonText<Value>(_ body: (tenon_text) -> Value) -> Value {
        withCString { body(tenon_text(bytes: $0, count: utf8.count)) }
    }
}
