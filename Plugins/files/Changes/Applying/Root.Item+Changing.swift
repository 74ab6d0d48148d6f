import FoundationEssentials
import Glibc
import TenonSDK

/// The one place where files are written.
///
/// A file is changed in place, under a lock. Renaming a new one over it would part it from its hard links, its owner,
/// its ACL and any program that has it open. In return, what is overwritten is saved first, so that a write which was
/// cut short can be rolled back.
extension Root.Item {
    private static let patience: Duration = .seconds(30)

    /// Makes the change that `plan` works out from the file's present bytes, and gives its report.
    ///
    /// `willChange` is told how to revert the change before anything is written. Without it, no copy is kept.
    func change(willChange: ((Reversal) async throws -> Void)?, plan: ([UInt8]?) throws -> Change) async throws
        -> String
    {
        let deadline = ContinuousClock.now + Self.patience
        var longestPause = 2
        while ContinuousClock.now < deadline {
            if !exists {
                let change = try plan(nil)
                guard let bytes = change.bytes else { return change.report }
                try await willChange?(Reversal(self, from: nil, to: bytes, copy: ""))
                if try create(with: bytes) { return change.report }
            } else if let file = try locked() {
                try SavedCopies().rollBackUnfinished(of: self, in: file)
                let stamp = file.stamp
                let old = try file.bytes(limit: Self.maximumSize)
                let change = try plan(old)
                let name = UUID().uuidString
                try await willChange?(Reversal(self, from: old, to: change.bytes, copy: name))
                guard change.bytes != old else { return change.report }
                if let new = change.bytes {
                    let copy = SavedCopy(name: name, path: path, old: old, new: new)
                    try overwrite(file, unchangedSince: stamp, saving: copy, keepsCopy: willChange != nil)
                } else if unlink(path) != 0 {
                    throw OpenFile.failure(to: "delete", self.name)
                }
                return change.report
            }
            try await Task.sleep(for: .milliseconds(Int.random(in: 1...longestPause)))
            longestPause = min(2 * longestPause, 250)
        }
        throw ToolFailure("Nothing was changed, as another program keeps \(name) locked.")
    }

    func requireWritable() throws {
        try requireFile()
        guard !isReadOnly else { throw ToolFailure("\(name) is read-only.") }
    }

    /// The file, open and locked, or `nil` if someone else has its lock.
    func locked() throws -> OpenFile? {
        try requireWritable()
        let file = try OpenFile(path, flags: O_RDWR, called: name)
        return try file.tryLock() && !file.isGone ? file : nil
    }

    private func overwrite(_ file: OpenFile, unchangedSince stamp: Stamp, saving copy: SavedCopy, keepsCopy: Bool)
        throws
    {
        let copies = try SavedCopies()
        try copies.begin(copy, of: name)
        // Other programs take no lock. What they add to a log is safe from an append, and from nothing else.
        let isAppend = copy.oldTail.isEmpty
        guard !Task.isCancelled, !file.isGone, isAppend || file.stamp == stamp else {
            copies.finish(copy.name, keeping: false)
            try Task.checkCancellation()
            throw ToolFailure("Nothing was changed, as another program was changing \(name). Read it again.")
        }
        do {
            try file.write(copy.newTail, at: isAppend ? nil : copy.offset)
            if copy.newTail.count < copy.oldTail.count { try file.truncate(to: copy.offset + copy.newTail.count) }
            try file.synchronize()
        } catch let failure as ToolFailure {
            guard (try? copy.restore(file)) != nil else {
                throw ToolFailure(
                    "\(failure.message) It is partly written, and is put back when the plugin next starts.")
            }
            copies.finish(copy.name, keeping: false)
            throw ToolFailure("\(failure.message) It is as it was.")
        }
        copies.finish(copy.name, keeping: keepsCopy)
    }

    /// Makes the file appear whole, with its folders. Returns false if someone else has just created it.
    private func create(with bytes: [UInt8]) throws -> Bool {
        let folder = URL(filePath: path).deletingLastPathComponent().path
        try? FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let draft = "\(folder)/.\(UUID()).partial"
        let file = try OpenFile(draft, flags: O_WRONLY | O_CREAT | O_EXCL, mode: 0o666, called: name)
        defer { unlink(draft) }
        try file.write(bytes[...], at: 0)
        try file.synchronize()
        if link(draft, path) == 0 { return true }
        if errno == EEXIST { return false }
        // Some file systems have no links.
        guard rename(draft, path) == 0 else { throw OpenFile.failure(to: "write", name) }
        return true
    }
}
