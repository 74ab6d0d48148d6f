import FoundationEssentials
import Glibc
import TenonSDK

/// The folder that the tools are confined to. This holds without the sandbox too, symbolic links included.
struct Root {
    /// How many files are looked at for one that a wrong path may have meant.
    private static let mostSuspects: Int = 5_000

    private let steps: [String]
    /// The hidden paths that the user lets the tools see.
    private let unhidden: [[String]]

    init() throws {
        let folder = PluginHost.setting("root") ?? "."
        guard let path = Self.realPath(folder + "/.") else {
            throw ToolFailure("The root, \(folder), is not a folder. Set files.root to one.")
        }
        steps = Self.steps(of: path)
        unhidden = (PluginHost.setting("unhide") ?? "").split(separator: ",").map { entry in
            Self.steps(of: String(entry.drop(while: \.isWhitespace))).filter { $0 != "." }
        }
    }

    /// The absolute path, free of symbolic links.
    var path: String { Self.path(of: steps) }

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
        let inside = Array(resolved.dropFirst(steps.count))
        if let hidden = hiddenPart(of: inside) {
            throw ToolFailure("\(name) is hidden. The user can allow it with --config files.unhide=\(hidden)")
        }
        return Item(name: inside.joined(separator: "/"), path: Self.path(of: resolved))
    }

    /// An item that exists, or else an error that names what may have been meant.
    func existingItem(at name: String, otherwise advice: String = " If the user meant none of them, say so.") throws
        -> Item
    {
        let item = try item(at: name)
        guard !item.exists else { return item }
        let namesakes = try namesakes(of: item)
        guard namesakes.isEmpty else {
            let names = namesakes.prefix(5).map(\.name).joined(separator: " or ")
            throw ToolFailure("\(name) does not exist. Did you mean \(names)?")
        }
        let parent: Item? = try? self.item(at: Self.steps(of: item.name).dropLast().joined(separator: "/"))
        let nearby: [Item] = try children(of: parent.flatMap { $0.isFolder ? $0 : nil } ?? self.item(at: "."))
        let names = nearby.prefix(20).map(\.name).joined(separator: ", ") + (nearby.count > 20 ? " and more" : "")
        throw ToolFailure("\(name) does not exist." + (nearby.isEmpty ? "" : " These do: \(names).\(advice)"))
    }

    /// What a folder holds, by name, less what is hidden or leads outside.
    func children(of folder: Item) -> [Item] { entries(of: folder).map(\.item) }

    /// Every file, the nearest first. It ends early if the task is cancelled.
    func files() throws -> some Sequence<Item> {
        var waiting: ArraySlice = [(item: try item(at: "."), isFolder: true)]
        var visited: Set<String> = []
        return AnyIterator<Item> {
            while !Task.isCancelled, let (item, isFolder) = waiting.popFirst() {
                guard visited.insert(item.path).inserted else { continue }
                guard isFolder else { return item }
                waiting += entries(of: item)
            }
            return nil
        }
    }

    /// Only a link is resolved, as the folder itself says what everything else is.
    private func entries(of folder: Item) -> [(item: Item, isFolder: Bool)] {
        let inside = Self.steps(of: String(folder.path.utf8.dropFirst(path.utf8.count)) ?? "")
        let mayHide = inside.contains(where: Self.isHidden)
        return Self.listing(of: folder.path).compactMap { step, type in
            if mayHide || Self.isHidden(step), hiddenPart(of: inside + [step]) != nil { return nil }
            let name = folder.name.isEmpty ? step : "\(folder.name)/\(step)"
            guard type == DT_LNK || type == DT_UNKNOWN else {
                return (Item(name: name, path: (folder.path == "/" ? "/" : folder.path + "/") + step), type == DT_DIR)
            }
            return (try? item(at: name)).map { (Item(name: name, path: $0.path), $0.isFolder) }
        }
    }

    /// The files of the same name in any folder or, failing those, with any extension.
    private func namesakes(of item: Item) throws -> [Item] {
        let suspects = Array(try files().prefix(Self.mostSuspects))
        let exact = suspects.filter { $0.fileName == item.fileName }
        return exact.isEmpty ? suspects.filter { $0.stem == item.stem } : exact
    }

    /// A path up to its last step that starts with a dot, unless the user named that or something beneath it.
    private func hiddenPart(of inside: [String]) -> String? {
        guard let last = inside.lastIndex(where: Self.isHidden) else { return nil }
        let isNamed = unhidden.contains { $0.count > last && (inside.starts(with: $0) || $0.starts(with: inside)) }
        return isNamed ? nil : inside[...last].joined(separator: "/")
    }

    /// The name as the folder has it. An accent can be written in two ways, which Swift takes as equal and the kernel does not.
    private static func spelling(of step: String, in folder: [String]) -> String {
        guard !step.allSatisfy(\.isASCII), realPath(path(of: folder + [step])) == nil else { return step }
        return listing(of: path(of: folder)).first { $0.step == step }?.step ?? step
    }

    private static func listing(of path: String) -> [(step: String, type: Int)] {
        guard let folder = opendir(path) else { return [] }
        defer { closedir(folder) }
        var found: [(step: String, type: Int)] = []
        while let entry = readdir(folder), let name = entry.pointer(to: \.d_name) {
            let step = String(cString: UnsafeRawPointer(name).assumingMemoryBound(to: CChar.self))
            if step != ".", step != ".." { found.append((step, Int(entry.pointee.d_type))) }
        }
        return found.sorted { $0.step < $1.step }
    }

    private static func isHidden(_ step: String) -> Bool { step.utf8.first == UInt8(ascii: ".") }

    /// Splits bytes, since a slash that a combining mark follows is not the character "/".
    static func steps(of path: String) -> [String] {
        path.utf8.split(separator: UInt8(ascii: "/")).map { String(decoding: $0, as: UTF8.self) }
    }

    private static func path(of steps: [String]) -> String { "/" + steps.joined(separator: "/") }

    private static func realPath(_ path: String) -> String? {
        guard let resolved = realpath(path, nil) else { return nil }
        defer { free(resolved) }
        return String(cString: resolved)
    }
}
