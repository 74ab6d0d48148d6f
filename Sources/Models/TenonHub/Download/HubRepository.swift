/// A model's place on the hub.
struct HubRepository: Hashable, Sendable, CustomStringConvertible {
    let owner: String
    let name: String
    /// A branch, a tag or a commit.
    var revision: String = "main"

    var description: String { "\(owner)/\(name)" }
}

extension String {
    /// Whether this is a relative path that stays inside the folder that it is added to, and hides nothing there.
    var isConfinedPath: Bool {
        utf8.allSatisfy { $0 >= 0x20 && $0 != UInt8(ascii: "\\") }
            && utf8.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).allSatisfy { step in
                (1...240).contains(step.count) && step.first != UInt8(ascii: ".")
            }
    }
}
