import CNettle

/// The SHA-256 hash, for checking downloads and naming cached files.
package struct SHA256: Sendable {
    private var context = sha256_ctx()

    package init() { nettle_sha256_init(&context) }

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
        nettle_sha256_digest(&finished, digest.count, &digest)
        return digest.map { String(0x100 + Int($0), radix: 16).dropFirst() }.joined()
    }

    package mutating func update(_ bytes: [UInt8]) { nettle_sha256_update(&context, bytes.count, bytes) }
}
