import FoundationEssentials
import Glibc
import TenonSDK

/// The folder that the tools are confined to. This holds without the sandbox too, symbolic links included.
struct Root {
    /// A file or folder beneath the root.
    struct Item {
        /// The path that the model sees.
        let name: String
        /// The absolute path, free of symbolic links.
        let path: String

        var exists: Bool { mode != nil }
        var isFolder: Bool { kind == S_IFDIR }
        var isFile: Bool { kind == S_IFREG }
        /// Replacing a file takes only the right to write its folder, so the kernel would not refuse.
        var isReadOnly: Bool { mode.map { $0 & 0o222 == 0 } ?? false }

        /// The last step of the path, in lower case.
        var fileName: String { Root.steps(of: name).last?.lowercased() ?? "" }
        var stem: String { String(fileName[..<(fileName.lastIndex(of: ".") ?? fileName.endIndex)]) }

        private var kind: mode_t? { mode.map { $0 & S_IFMT } }

        private var mode: mode_t? {
            var status = stat()
            return stat(path, &status) == 0 ? status.st_mode : nil
        }
    }

    /// How many files are looked at for one that a wrong path may have meant.
    private static let mostSuspects: Int = 5_000

    private let steps: [String]

    init() throws {
        let folder = PluginHost.setting("root") ?? "."
        guard let path = Self.realPath(folder + "/.") else {
            throw ToolFailure("The root, \(folder), is not a folder. Set files.root to one.")
        }
        steps = Self.steps(of: path)
    }

    /// What a path from the model stands for. It need not exist.
    func item(at name: String) throws -> Item {
        let outside = ToolFailure("\(name) is outside the working folder. Use a path inside it.")
        guard !name.utf8.contains(0), name.utf8.count < PATH_MAX else { throw ToolFailure("That is not a path.") }
        var resolved: [String] = name.utf8.first == UInt8(ascii: "/") ? [] : steps
        for step in Self.steps(of: name) where step != "." {
            resolved = step == ".." ? resolved.dropLast() : resolved + [Self.spelling(of: step, in: resolved)]
            let path = Self.path(of: resolved)
            if let real = Self.realPath(path) {
                resolved = Self.steps(of: real)
            } else if (try? FileManager.default.destinationOfSymbolicLink(atPath: path)) != nil {
                // Writing through a dangling link would create its target, wherever that is.
                throw outside
            }
        }
        guard resolved.starts(with: steps) else { throw outside }
        if name.unicodeScalars.contains("\u{FFFD}"), Self.realPath(Self.path(of: resolved)) == nil {
            throw ToolFailure("The name of \(name) is not UTF-8, so it cannot be opened. The user must rename it.")
        }
        let inside: ArraySlice<String> = resolved.dropFirst(steps.count)
        guard !inside.contains(where: Self.isHidden) else { throw ToolFailure("\(name) is hidden, and not available.") }
        return Item(name: inside.joined(separator: "/"), path: Self.path(of: resolved))
    }

    /// The file to read for a path, with a note if that is not the one named but the only one like it.
    func fileToRead(at name: String) throws -> (file: Item, notes: [String]) {
        let item = try item(at: name)
        if !item.exists, case let namesakes = try namesakes(of: item), namesakes.count == 1 {
            return (namesakes[0], ["[There is no \(name). This is from \(namesakes[0].name).]"])
        }
        return (try existingItem(at: name), [])
    }

    /// An item that exists, or else an error that names what may have been meant.
    func existingItem(at name: String, otherwise advice: String = " If the user meant none of them, say so.") throws
        -> Item
    {
        let item = try item(at: name)
        guard !item.exists else { return item }
        let wanted = Self.steps(of: item.name)
        let namesakes = try namesakes(of: item)
        guard namesakes.isEmpty else {
            let names = namesakes.prefix(5).map(\.name).joined(separator: " or ")
            throw ToolFailure("\(name) does not exist. Did you mean \(names)?")
        }
        // A name that was made up is usually made of words from the file that was meant.
        if let search = try? Search(item.stem, in: self), !search.isPartial, let hit = search.hits.first {
            throw ToolFailure("\(name) does not exist, but \(hit.file.name) has those words. Read that.")
        }
        let parent: Item? = try? self.item(at: wanted.dropLast().joined(separator: "/"))
        let nearby: [Item] = try children(of: parent.flatMap { $0.isFolder ? $0 : nil } ?? self.item(at: "."))
        let names = nearby.prefix(20).map(\.name).joined(separator: ", ")
        throw ToolFailure(
            "\(name) does not exist."
                + (nearby.isEmpty ? "" : " These do: \(names).\(advice)"))
    }

    /// The files of the same name in any folder or, failing those, with any extension.
    private func namesakes(of item: Item) throws -> [Item] {
        let suspects = Array(try files().prefix(Self.mostSuspects))
        let exact = suspects.filter { $0.fileName == item.fileName }
        return exact.isEmpty ? suspects.filter { $0.stem == item.stem } : exact
    }

    /// What a folder holds, by name, less what is hidden or leads outside.
    func children(of folder: Item) -> [Item] {
        ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).sorted().compactMap { step in
            let name = folder.name.isEmpty ? step : "\(folder.name)/\(step)"
            if step.unicodeScalars.contains("\u{FFFD}"), !Self.isHidden(step) {
                return Item(name: name, path: (try? item(at: name))?.path ?? "")
            }
            return Self.isHidden(step) ? nil : (try? item(at: name)).map { Item(name: name, path: $0.path) }
        }
    }

    /// Every file, the nearest first. It ends early if the task is cancelled.
    func files() throws -> some Sequence<Item> {
        var waiting: ArraySlice<Item> = [try item(at: ".")]
        var visited: Set<String> = []
        return AnyIterator<Item> {
            while !Task.isCancelled, let item = waiting.popFirst() {
                guard visited.insert(item.path).inserted else { continue }
                guard item.isFolder else { return item }
                waiting += children(of: item)
            }
            return nil
        }
    }

    /// The name as the folder has it. An accent can be written in two ways, which Swift takes as equal and the kernel does not.
    private static func spelling(of step: String, in folder: [String]) -> String {
        guard !step.allSatisfy(\.isASCII), realPath(path(of: folder + [step])) == nil else { return step }
        return (try? FileManager.default.contentsOfDirectory(atPath: path(of: folder)))?.first { $0 == step } ?? step
    }

    private static func isHidden(_ step: String) -> Bool { step.utf8.first == UInt8(ascii: ".") }

    /// Splits bytes, since a slash that a combining mark follows is not the character "/".
    private static func steps(of path: String) -> [String] {
        path.utf8.split(separator: UInt8(ascii: "/")).map { String(decoding: $0, as: UTF8.self) }
    }

    private static func path(of steps: [String]) -> String { "/" + steps.joined(separator: "/") }

    private static func realPath(_ path: String) -> String? {
        guard let resolved = realpath(path, nil) else { return nil }
        defer { free(resolved) }
        return String(cString: resolved)
    }
}
