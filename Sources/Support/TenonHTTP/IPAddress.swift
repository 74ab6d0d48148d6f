import Glibc
import TenonSupport

/// An IPv4 or IPv6 address.
package struct IPAddress: Hashable, Sendable, CustomStringConvertible {
    /// Four or sixteen. An IPv4 address that is mapped into IPv6 has four.
    private let bytes: [UInt8]

    /// Reads an address in its usual notation, with or without brackets.
    package init?(_ text: String) {
        var buffer = [UInt8](repeating: 0, count: 16)
        let bare = text.filter { $0 != "[" && $0 != "]" }
        if inet_pton(AF_INET, bare, &buffer) == 1 {
            bytes = Array(buffer[..<4])
        } else if inet_pton(AF_INET6, bare, &buffer) == 1 {
            bytes = buffer.starts(with: [UInt8](repeating: 0, count: 10) + [255, 255]) ? Array(buffer[12...]) : buffer
        } else {
            return nil
        }
    }

    /// The address at the other end of a connected socket.
    package init?(peerOf socket: Int32) {
        var storage = sockaddr_storage()
        var size = socklen_t(MemoryLayout<sockaddr_storage>.size)
        let address = withUnsafeMutableBytes(of: &storage) { bytes -> IPAddress? in
            let start = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            return getpeername(socket, start, &size) == 0 ? Self.read(start, size: size) : nil
        }
        guard let address else { return nil }
        self = address
    }

    /// The addresses of a name, or none if it is unknown.
    package static func resolving(_ name: String) async -> [IPAddress] {
        if let address = IPAddress(name) { return [address] }
        return (try? await offPool { lookUp(name) }) ?? []
    }

    package var isLoopback: Bool {
        bytes.count == 4 ? bytes[0] == 127 : bytes == [UInt8](repeating: 0, count: 15) + [1]
    }

    /// Whether it belongs to the internet at large, and not to this machine, a private network or a special use.
    package var isPublic: Bool {
        // Teredo and 6to4 addresses carry an IPv4 one, which may be private.
        guard bytes.count == 4 else {
            return bytes[0] & 0xE0 == 0x20 && !bytes.starts(with: [0x20, 2]) && !bytes.starts(with: [0x20, 1, 0, 0])
        }
        return switch (bytes[0], bytes[1], bytes[2]) {
        case (0, _, _), (10, _, _), (127, _, _), (224..., _, _), (100, 64...127, _), (169, 254, _), (172, 16...31, _),
            (192, 168, _), (192, 0, 0), (198, 18...19, _):
            false
        default: true
        }
    }

    /// The address as a URL spells it.
    package var description: String {
        var text = [CChar](repeating: 0, count: Int(INET6_ADDRSTRLEN))
        inet_ntop(bytes.count == 4 ? AF_INET : AF_INET6, bytes, &text, socklen_t(text.count))
        let bare = String(decoding: text.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
        return bytes.count == 4 ? bare : "[\(bare)]"
    }

    /// The bytes of a `sockaddr_in` or a `sockaddr_in6`.
    package func socketAddress(port: UInt16) -> [UInt8] {
        let family = withUnsafeBytes(of: sa_family_t(bytes.count == 4 ? AF_INET : AF_INET6), Array.init)
        let head = family + withUnsafeBytes(of: port.bigEndian, Array.init)
        let zeros = [UInt8](repeating: 0, count: 4)
        return head + (bytes.count == 4 ? bytes + zeros : zeros + bytes) + zeros
    }

    private static func lookUp(_ name: String) -> [IPAddress] {
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(name, nil, nil, &list) == 0, let list else { return [] }
        defer { freeaddrinfo(list) }
        return sequence(first: list) { $0.pointee.ai_next }
            .compactMap { read($0.pointee.ai_addr, size: $0.pointee.ai_addrlen) }.removingDuplicates(by: \.self)
    }

    private static func read(_ address: UnsafePointer<sockaddr>?, size: socklen_t) -> IPAddress? {
        var text = [CChar](repeating: 0, count: Int(NI_MAXHOST))
        getnameinfo(address, size, &text, socklen_t(text.count), nil, 0, NI_NUMERICHOST)
        return text.withUnsafeBufferPointer { $0.baseAddress.flatMap { IPAddress(String(cString: $0)) } }
    }
}
