/// The name of one file of a split model, such as `model-00002-of-00003.gguf`.
package struct ShardName: CustomStringConvertible {
    package var stem: String
    package var number: Int
    package let count: Int

    package init?(_ name: String) {
        guard let match = name.wholeMatch(of: /(.*)-([0-9]{5})-of-([0-9]{5})\.gguf/),
            let number = Int(match.2), let count = Int(match.3), number >= 1, number <= count
        else { return nil }
        self.stem = String(match.1)
        self.number = number
        self.count = count
    }

    /// Every shard of the model, in order.
    package var siblings: [ShardName] {
        (1...count).map { number in
            var sibling = self
            sibling.number = number
            return sibling
        }
    }

    package var description: String {
        func padded(_ number: Int) -> Substring { "0000\(number)".suffix(5) }
        return "\(stem)-\(padded(number))-of-\(padded(count)).gguf"
    }
}
