import CNettle

/// The SHA-256 hash, for checking downloads and naming cached files.
package struct SHA256: Sendable {
    private var context = sha256_ctx()

    package init() { nettle_sha256_init(&context) }

    /// Goes on from a ``state`` that this machine saved.
    package init?(state: [UInt8]) {
        guard state.count == MemoryLayout<sha256_ctx>.size else { return nil }
        context = state.withUnsafeBytes { $0.loadUnaligned(as: sha256_ctx.self) }
        guard context.index < SHA256_BLOCK_SIZE else { return nil }
    }

    package var state: [UInt8] { withUnsafeBytes(of: context, Array.init) }

    /// The hash of `bytes`, as 64 lowercase hexadecimal digits.
    package static func hexDigest(of bytes: some Sequence<UInt8>) -> String {
        var hash = SHA256()
        hash.update(Array(bytes))
        return hash.hexDigest
    }

    /// The hash of everything added so far, as 64 lowercase hexadecimal digits.
    package var hexDigest: String {
        var finished = context
        var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
        tenon_sha256_digest(&finished, &digest)
        return digest.map { String(0x100 + Int($0), radix: 16).dropFirst() }.joined()
    }

    package mutating func update(_ bytes: some RandomAccessCollection<UInt8>) {
        bytes.withContiguousStorageIfAvailable { nettle_sha256_update(&context, $0.count, $0.baseAddress) }
            ?? update(Array(bytes))
    }
}
