import FoundationEssentials
import TenonGGUF

/// The models among the files of a repository or a folder.
struct GGUFListing {
    struct Model {
        /// One file, or every shard in order.
        let paths: [String]
        /// The quantization that the name ends with, in upper case, or else the file's name.
        let tag: String
        /// The file's name without that, in upper case.
        let stem: String

        fileprivate init?(path: String) {
            let shard = ShardName(path)
            let name = path.split(separator: "/").last ?? ""
            // A projector, an importance matrix or a draft head accompanies a model and is none.
            guard path.hasSuffix(".gguf"), shard?.number ?? 1 == 1, !GGUFListing.isProjector(path),
                !name.hasPrefix("imatrix"), !name.lowercased().hasPrefix("mtp-")
            else { return nil }
            paths = shard?.siblings.map(\.description) ?? [path]
            let parts = GGUFListing.parts(of: shard?.stem ?? String(path.dropLast(".gguf".count)))
            (stem, tag) = (parts.stem, parts.tag ?? String(name))
        }
    }

    /// What is taken when no quantization is named, best first.
    static let defaultTags: [String] = ["Q4_0", "Q4_K_M"]

    /// A projector is small, and its errors blur every image, so the finest that loads quickly is taken.
    private static let projectorTags: [String] = ["F16", "BF16", "F32", "Q8_0"]

    /// Those whose files are all present, shortest name first.
    let models: [Model]
    private let projectors: [String]

    init(paths: [String]) {
        let present = Set(paths)
        projectors = paths.filter(Self.isProjector).sorted()
        models = paths.sorted { ($0.count, $0) < ($1.count, $1) }.compactMap(Model.init)
            .filter { $0.paths.allSatisfy(present.contains) }
    }

    init(folder: URL) {
        self.init(paths: folder.contents.map(\.lastPathComponent))
    }

    /// The model of a quantization or a file name or, given neither, of a default quantization.
    func model(tagged tag: String?) -> Model? {
        guard let tag else { return Self.defaultTags.lazy.compactMap(model(tagged:)).first }
        return models.first { $0.tag == tag.uppercased() || $0.paths.contains(tag) }
            ?? models.first { $0.paths.contains { $0.split(separator: "/").last == tag.split(separator: "/").last } }
            ?? models.first { $0.tag == "UD-" + tag.uppercased() }
    }

    /// The files that may let a model see, best first: those named after it, or else those named after no other.
    func projectors(for model: Model) -> [String] {
        func name(_ path: String) -> (stem: String, tag: String?) {
            Self.parts(of: String(path.dropLast(".gguf".count)))
        }
        func owner(_ path: String) -> String { name(path).stem.replacing(/[-._]?MMPROJ[-._]?|\bMODEL$/, with: "") }
        func rank(_ path: String) -> Int { Self.projectorTags.firstIndex { $0 == name(path).tag } ?? .max }
        let own = projectors.filter { owner($0) == model.stem }
        let others = projectors.filter { path in
            owner(path).isEmpty || models.allSatisfy { $0.stem == model.stem }
        }
        return (own.isEmpty ? others : own).sorted { rank($0) < rank($1) }
    }

    static func isProjector(_ path: String) -> Bool {
        path.hasSuffix(".gguf") && path.split(separator: "/").last?.lowercased().contains("mmproj") == true
    }

    private static func parts(of path: String) -> (stem: String, tag: String?) {
        let name = String(path.split(separator: "/").last ?? "").uppercased()
        guard let ending = name.firstMatch(of: /(?:^|[-._])((?:UD-)?[IT]?Q\d\w*|B?FP?\d\d|MXFP4\w*)$/) else {
            return (name, nil)
        }
        return (String(name[..<ending.range.lowerBound]), String(ending.1))
    }
}
