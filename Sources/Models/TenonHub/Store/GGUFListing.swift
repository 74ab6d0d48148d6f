import FoundationEssentials
import TenonGGUF

/// The models among the files of a repository or a folder.
struct GGUFListing {
    struct Model {
        /// One file, or every shard in order.
        let paths: [String]
        /// The quantization that the name ends with, in upper case, or else the file's name.
        let tag: String

        fileprivate init?(path: String) {
            let shard = ShardName(path)
            let name = path.split(separator: "/").last ?? ""
            // A projector, an importance matrix or a draft head accompanies a model and is none.
            guard path.hasSuffix(".gguf"), shard?.number ?? 1 == 1, !name.contains("mmproj"),
                !name.hasPrefix("imatrix"), !name.lowercased().hasPrefix("mtp-")
            else { return nil }
            paths = shard?.siblings.map(\.description) ?? [path]
            let stem = shard?.stem ?? String(path.dropLast(".gguf".count))
            let ending = stem.uppercased().firstMatch(of: /(?:^|[-._\/])((?:UD-)?[IT]?Q\d\w*|B?FP?\d\d|MXFP4\w*)$/)
            tag = String(ending?.1 ?? name)
        }
    }

    /// What is taken when no quantization is named, best first.
    static let defaultTags: [String] = ["Q4_0", "Q4_K_M"]

    /// Those whose files are all present, shortest name first.
    let models: [Model]

    init(paths: [String]) {
        let present = Set(paths)
        models = paths.sorted { ($0.count, $0) < ($1.count, $1) }.compactMap(Model.init)
            .filter { $0.paths.allSatisfy(present.contains) }
    }

    init(folder: URL) {
        self.init(paths: folder.contents.map(\.lastPathComponent))
    }

    /// The model of a quantization or a file name or, given neither, of a default quantization.
    func model(tagged tag: String?) -> Model? {
        guard let tag else { return Self.defaultTags.lazy.compactMap(model(tagged:)).first }
        return models.first { $0.tag == tag.uppercased() || $0.paths[0].split(separator: "/").last == tag[...] }
            ?? models.first { $0.tag == "UD-" + tag.uppercased() }
    }
}
