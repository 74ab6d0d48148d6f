import FoundationEssentials
import Glibc
import TenonSDK

/// The copies in the plugin's private folder: in `unfinished` while their change is being written, then in `undo`.
struct SavedCopies {
    static let maximumDays: Int = 30
    static let maximumSize: Int = 256 << 20
    static let maximumCount: Int = 1_000

    private let unfinished: String
    private let kept: String

    init() throws {
        guard let folder = PluginHost.dataFolder else { throw ToolFailure("The plugin has no private folder.") }
        (unfinished, kept) = (folder + "/unfinished", folder + "/undo")
    }

    /// Returns once the copy is on the disk.
    func begin(_ copy: SavedCopy, of name: String) throws {
        mkdir(unfinished, 0o700)
        mkdir(kept, 0o700)
        do {
            let file = try OpenFile(
                "\(unfinished)/\(copy.name)", flags: O_WRONLY | O_CREAT | O_EXCL,
                called: "a copy of \(name) in \(unfinished)")
            try file.write(copy.stored[...], at: 0)
            try file.synchronize()
        } catch let failure as ToolFailure {
            finish(copy.name, keeping: false)
            throw ToolFailure("Nothing was changed. \(failure.message)")
        }
    }

    func finish(_ name: String, keeping: Bool) {
        if !keeping || rename("\(unfinished)/\(name)", "\(kept)/\(name)") != 0 { unlink("\(unfinished)/\(name)") }
        if keeping { prune(kept) }
    }

    /// The copy of a change that was made, unless it has been pruned.
    func copy(named name: String) -> SavedCopy? {
        UUID(uuidString: name) == nil ? nil : read(name, in: kept) ?? read(name, in: unfinished)
    }

    /// Settles the changes of a file that were cut short. Their writers are gone, since the caller has its lock.
    func rollBackUnfinished(of item: Root.Item, in file: OpenFile) throws {
        for copy in unfinishedCopies() where copy.path == item.path {
            if copy.isTorn(try file.bytes()) {
                try copy.restore(file)
                PluginHost.log(
                    "A change to \(item.name) was cut short. The file is now as it was before.", level: .warning)
            }
            finish(copy.name, keeping: true)
        }
    }

    /// Settles all that were cut short beneath a root, or warns of those that it may not write.
    func rollBackUnfinished(in root: Root) {
        prune(kept)
        prune(unfinished)
        for copy in unfinishedCopies() {
            guard let item = try? root.item(at: copy.path), item.isFile else { continue }
            do {
                if let file = try item.locked() { try rollBackUnfinished(of: item, in: file) }
            } catch  where (try? item.bytes()).map(copy.isTorn) == true {
                PluginHost.log(
                    "A change to \(item.name) was cut short. To have it put back, pass --allow-write. \(error)",
                    level: .warning)
            } catch {
                continue
            }
        }
    }

    private func unfinishedCopies() -> [SavedCopy] { names(in: unfinished).compactMap { read($0, in: unfinished) } }

    private func read(_ name: String, in folder: String) -> SavedCopy? {
        (try? OpenFile("\(folder)/\(name)", flags: O_RDONLY, called: name).bytes()).flatMap {
            SavedCopy(name: name, stored: $0)
        }
    }

    private func names(in folder: String) -> [String] {
        (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
    }

    /// Deletes the oldest copies until the rest are within the limits. An unfinished one only goes with age.
    private func prune(_ folder: String) {
        let copies = names(in: folder).compactMap { name -> (path: String, size: Int, time: Double)? in
            var status = stat()
            guard stat("\(folder)/\(name)", &status) == 0 else { return nil }
            return (
                "\(folder)/\(name)", status.st_size,
                Double(status.st_mtim.tv_sec) + Double(status.st_mtim.tv_nsec) / 1e9
            )
        }
        let oldest = Date().timeIntervalSince1970 - Double(Self.maximumDays * 86_400)
        var size = 0
        for (count, copy) in zip(1..., copies.sorted { $0.time > $1.time }) {
            size += copy.size
            let isOver = folder == kept && (size > Self.maximumSize || count > Self.maximumCount)
            if isOver || copy.time < oldest { unlink(copy.path) }
        }
    }
}
