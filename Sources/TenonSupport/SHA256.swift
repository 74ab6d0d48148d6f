/// The SHA-256 hash (FIPS 180-4), for checking downloads and naming cached files.
package struct SHA256: Sendable {
    private static let blockSize = 64

    /// The first 32 fractional bits of the cube roots of the first 64 primes.
    private static let roundConstants: [UInt32] = [
        0x428A_2F98, 0x7137_4491, 0xB5C0_FBCF, 0xE9B5_DBA5, 0x3956_C25B, 0x59F1_11F1, 0x923F_82A4, 0xAB1C_5ED5,
        0xD807_AA98, 0x1283_5B01, 0x2431_85BE, 0x550C_7DC3, 0x72BE_5D74, 0x80DE_B1FE, 0x9BDC_06A7, 0xC19B_F174,
        0xE49B_69C1, 0xEFBE_4786, 0x0FC1_9DC6, 0x240C_A1CC, 0x2DE9_2C6F, 0x4A74_84AA, 0x5CB0_A9DC, 0x76F9_88DA,
        0x983E_5152, 0xA831_C66D, 0xB003_27C8, 0xBF59_7FC7, 0xC6E0_0BF3, 0xD5A7_9147, 0x06CA_6351, 0x1429_2967,
        0x27B7_0A85, 0x2E1B_2138, 0x4D2C_6DFC, 0x5338_0D13, 0x650A_7354, 0x766A_0ABB, 0x81C2_C92E, 0x9272_2C85,
        0xA2BF_E8A1, 0xA81A_664B, 0xC24B_8B70, 0xC76C_51A3, 0xD192_E819, 0xD699_0624, 0xF40E_3585, 0x106A_A070,
        0x19A4_C116, 0x1E37_6C08, 0x2748_774C, 0x34B0_BCB5, 0x391C_0CB3, 0x4ED8_AA4A, 0x5B9C_CA4F, 0x682E_6FF3,
        0x748F_82EE, 0x78A5_636F, 0x84C8_7814, 0x8CC7_0208, 0x90BE_FFFA, 0xA450_6CEB, 0xBEF9_A3F7, 0xC671_78F2,
    ]

    /// Starts as the first 32 fractional bits of the square roots of the first 8 primes.
    private var state: SIMD8<UInt32> = [
        0x6A09_E667, 0xBB67_AE85, 0x3C6E_F372, 0xA54F_F53A, 0x510E_527F, 0x9B05_688C, 0x1F83_D9AB, 0x5BE0_CD19,
    ]
    private var pending: [UInt8] = []
    private var length: UInt64 = 0

    package init() {}

    /// The hash of `bytes`, as 64 lowercase hexadecimal digits.
    package static func hexDigest(of bytes: some Sequence<UInt8>) -> String {
        var hash = SHA256()
        hash.update(Array(bytes))
        return hash.hexDigest
    }

    /// The hash of everything added so far, as 64 lowercase hexadecimal digits.
    package var hexDigest: String {
        var last = self
        let zeros = (2 * Self.blockSize - 9 - pending.count) % Self.blockSize
        last.update([0x80] + [UInt8](repeating: 0, count: zeros))
        withUnsafeBytes(of: (length * 8).bigEndian) { last.update($0) }
        return last.state.indices.map { String(UInt64(last.state[$0]) | 1 << 32, radix: 16).dropFirst() }.joined()
    }

    package mutating func update(_ bytes: [UInt8]) {
        bytes.withUnsafeBytes { update($0) }
    }

    package mutating func update(_ bytes: UnsafeRawBufferPointer) {
        length += UInt64(bytes.count)
        var rest = bytes[...]
        if !pending.isEmpty {
            let missing = Self.blockSize - pending.count
            pending += rest.prefix(missing)
            guard pending.count == Self.blockSize else { return }
            state = pending.withUnsafeBytes { [state] in Self.compress($0, into: state) }
            rest = rest.dropFirst(missing)
        }
        state = Self.compress(UnsafeRawBufferPointer(rebasing: rest), into: state)
        pending = Array(rest.suffix(rest.count % Self.blockSize))
    }

    /// Mixes in each whole block of `bytes`.
    private static func compress(_ bytes: UnsafeRawBufferPointer, into initial: SIMD8<UInt32>) -> SIMD8<UInt32> {
        withUnsafeTemporaryAllocation(of: UInt32.self, capacity: 64) { schedule in
            guard let start = bytes.baseAddress, let words = schedule.baseAddress else { return initial }
            var state = initial
            for block in 0..<bytes.count / blockSize {
                for index in 0..<16 {
                    words[index] = (start + block * blockSize + index * 4).loadUnaligned(as: UInt32.self).bigEndian
                }
                state &+= rounds(from: state, words: words)
            }
            return state
        }
    }

    private static func rounds(from state: SIMD8<UInt32>, words: UnsafeMutablePointer<UInt32>) -> SIMD8<UInt32> {
        var (a, b, c, d, e, f, g, h) = (state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7])
        for (index, constant) in roundConstants.enumerated() {
            if index >= 16 {
                let (early, late) = (words[index - 15], words[index - 2])
                let sigma0: UInt32 = early.rotated(7) ^ early.rotated(18) ^ early >> 3
                let sigma1: UInt32 = late.rotated(17) ^ late.rotated(19) ^ late >> 10
                words[index] = words[index - 16] &+ sigma0 &+ words[index - 7] &+ sigma1
            }
            let choice: UInt32 = g ^ (e & (f ^ g))
            let majority: UInt32 = (a & b) | (c & (a | b))
            let sum0: UInt32 = a.rotated(2) ^ a.rotated(13) ^ a.rotated(22)
            let sum1: UInt32 = e.rotated(6) ^ e.rotated(11) ^ e.rotated(25)
            let first: UInt32 = h &+ constant &+ words[index] &+ choice &+ sum1
            (a, b, c, d, e, f, g, h) = (first &+ majority &+ sum0, a, b, c, d &+ first, e, f, g)
        }
        return SIMD8(a, b, c, d, e, f, g, h)
    }
}

extension UInt32 {
    fileprivate func rotated(_ count: UInt32) -> UInt32 {
        self &>> count | self &<< (32 - count)
    }
}
