extension JSON {
    /// The members of a JSON object, in order. Setting a key that is already present keeps its place.
    package struct Object: Sendable {
        package typealias Element = (key: String, value: JSON)

        /// Up to this size, a scan is quicker than hashing.
        private static let scanLimit: Int = 12

        private var members: [Element] = []
        private var positions: [ExactText: Int]?

        package init() {}

        package init(_ members: some Sequence<(String, JSON)>) {
            for (key, value) in members { self[key] = value }
        }

        package var keys: [String] { members.map(\.key) }
        package var values: [JSON] { members.map(\.value) }

        package subscript(key: String) -> JSON? {
            get { position(of: key).map { members[$0].value } }
            set {
                switch (position(of: key), newValue) {
                case (let position?, let value?):
                    members[position].value = value
                case (let position?, nil):
                    members.remove(at: position)
                    reindex()
                case (nil, let value?):
                    members.append((key, value))
                    if positions == nil { reindex() } else { positions?[ExactText(key)] = members.count - 1 }
                case (nil, nil):
                    break
                }
            }
        }

        private func position(of key: String) -> Int? {
            let key = ExactText(key)
            if let positions { return positions[key] }
            return members.firstIndex { ExactText($0.key) == key }
        }

        private mutating func reindex() {
            positions =
                members.count > Self.scanLimit
                ? Dictionary(uniqueKeysWithValues: members.enumerated().map { (ExactText($1.key), $0) }) : nil
        }
    }
}

extension JSON.Object: RandomAccessCollection {
    package var startIndex: Int { 0 }
    package var endIndex: Int { members.count }
    package subscript(position: Int) -> Element { members[position] }
}

extension JSON.Object: Hashable {
    package static func == (left: Self, right: Self) -> Bool {
        left.count == right.count && left.allSatisfy { right[$0.key] == $0.value }
    }

    package func hash(into hasher: inout Hasher) {
        // A sum does not depend on the order of the members.
        hasher.combine(members.reduce(0) { $0 &+ [JSON.string($1.key), $1.value].hashValue })
    }
}

extension JSON.Object: ExpressibleByDictionaryLiteral {
    package init(dictionaryLiteral members: (String, JSON)...) { self.init(members) }
}
