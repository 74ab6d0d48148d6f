import CNettle

/// What a call is to make of a file, worked out before anything is written.
struct Change {
    /// The file's new bytes, or `nil` to delete it.
    let bytes: [UInt8]?
    /// What the model is told once it is made.
    let report: String
}

extension [UInt8]? {
    /// Stands for exactly these bytes of a file, or for there being no file.
    var digest: String {
        guard let self else { return "none" }
        var context = sha256_ctx()
        var hash = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
        nettle_sha256_init(&context)
        nettle_sha256_update(&context, self.count, self)
        nettle_sha256_digest(&context, hash.count, &hash)
        return hash.map { String(0x100 + Int($0), radix: 16).dropFirst() }.joined()
    }
}

extension BidirectionalCollection<UInt8> {
    func commonPrefixCount(with other: some Sequence<UInt8>) -> Int {
        zip(self, other).lazy.prefix(while: ==).count { _ in true }
    }
}
