import FoundationEssentials
import TenonSDK

/// A change as it was previewed. It applies to just the bytes that it was worked out from.
@Generable
struct Plan {
    let version: Int
    let path: String
    let digest: String
    /// How many bytes stay at the file's start and at its end.
    let head: Int
    let tail: Int
    /// What goes between those, in base 64.
    let middle: String
    let report: String
}

extension Plan {
    private static let currentVersion: Int = 1

    init(_ change: Change, of file: TextFile) {
        let (old, new) = (file.bytes ?? [], change.bytes ?? [])
        let head = old.commonPrefixCount(with: new)
        let tail = old[head...].reversed().commonPrefixCount(with: new[head...].reversed())
        self.init(
            version: Self.currentVersion, path: file.item.path, digest: file.bytes.digest, head: head, tail: tail,
            middle: Data(new[head...].dropLast(tail)).base64EncodedString(), report: change.report)
    }

    func change(of file: TextFile) throws -> Change {
        guard version == Self.currentVersion, head >= 0, tail >= 0, let middle = Data(base64Encoded: middle) else {
            throw ToolFailure("Nothing was changed, as this release cannot read the preview. Make the call again.")
        }
        guard file.item.path == path, file.bytes.digest == digest else {
            throw ToolFailure(
                "Nothing was changed, as \(file.item.name) is no longer as it was when this change was worked out. Make the call again."
            )
        }
        let old = file.bytes ?? []
        return Change(bytes: Array(old.prefix(head)) + middle + old.suffix(tail), report: report)
    }
}
