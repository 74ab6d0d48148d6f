import Foundation
import TenonSupport

/// Damages files in the ways that most often upset a parser, repeatably.
package struct Fuzzer {
    /// `TENON_FUZZ_ROUNDS` makes a run longer.
    package static let rounds: Int = ProcessInfo.processInfo.environment["TENON_FUZZ_ROUNDS"].flatMap { Int($0) } ?? 500

    private static let insertions: [[UInt8]] =
        [0, 1, 3, 1 << 31, 0xFFFF_FFFF, 1 << 40, 1 << 63, UInt64.max].map { withUnsafeBytes(of: $0, Array.init) }
        + ["0", "9", "-1", "1e9", "[]", "9223372036854775807"].map { Array($0.utf8) }

    private var generator = SeededGenerator(seed: 1)

    package init() {}

    /// Changes a few of the first `count` bytes, and now and then cuts the file short.
    package mutating func damaging(_ sound: [UInt8], within count: Int) -> [UInt8] {
        var bytes = sound
        for _ in 0..<Int.random(in: 1...3, using: &generator) {
            let place = Int.random(in: 0..<count, using: &generator)
            let new: [UInt8] =
                Bool.random(using: &generator)
                ? [bytes[place] ^ 1 << Int.random(in: 0..<8, using: &generator)]
                : Self.insertions.randomElement(using: &generator) ?? []
            bytes.replaceSubrange(place..<min(place + new.count, bytes.count), with: new)
        }
        return generator.next().isMultiple(of: 20)
            ? Array(bytes.prefix(.random(in: 0..<sound.count, using: &generator))) : bytes
    }
}
