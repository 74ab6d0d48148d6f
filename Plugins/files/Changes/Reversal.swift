import Glibc
import TenonSDK

/// What the host keeps of a change, so that it can be reverted days later.
@Generable
struct Reversal {
    let version: Int
    /// Absolute, so that no other root's file is taken for it.
    let path: String
    /// The digests of the file before and after the change.
    let before: String
    let after: String
    /// The name of the saved copy. A new file has none.
    let copy: String
    /// How many of the folders above a new file were made for it.
    let newFolders: Int
}

extension Reversal {
    private static let currentVersion: Int = 1

    init(_ item: Root.Item, from old: [UInt8]?, to new: [UInt8]?, copy: String) {
        self.init(
            version: Self.currentVersion, path: item.path, before: old.digest, after: new.digest, copy: copy,
            newFolders: Self.folders(above: item.path).prefix { access($0, F_OK) != 0 }.count)
    }

    func revert() async throws -> String {
        guard version == Self.currentVersion else {
            throw ToolFailure("A later release made this change. Undo it with that.")
        }
        let item = try Root().item(at: path)
        let report = try await item.change(willChange: nil) { bytes in
            let digest = bytes.digest
            guard digest != before else { return Change(bytes: bytes, report: "\(item.name) is as it was.") }
            guard digest == after, let bytes else {
                throw ToolFailure("\(item.name) has changed since, and undoing would lose that.")
            }
            guard !copy.isEmpty else { return Change(bytes: nil, report: "Deleted \(item.name).") }
            let old = try SavedCopies().copy(named: copy).map { Array(bytes.prefix($0.offset) + $0.oldTail) }
            guard old.digest == before else {
                throw ToolFailure(
                    "The copy of \(item.name) is gone. Copies are kept for \(SavedCopies.maximumDays) days, and up to \(SavedCopies.maximumCount) of them or \(SavedCopies.maximumSize >> 20) MB."
                )
            }
            return Change(bytes: old, report: "Restored \(item.name).")
        }
        // A folder that has gained other files stays.
        let depth = Root.steps(of: item.name).count - 1
        for folder in Self.folders(above: item.path).prefix(max(min(newFolders, depth), 0)) { rmdir(folder) }
        return report
    }

    /// The nearest first.
    private static func folders(above path: String) -> [String] {
        let steps = Root.steps(of: path)
        return steps.indices.reversed().map { "/" + steps[..<$0].joined(separator: "/") }
    }
}
