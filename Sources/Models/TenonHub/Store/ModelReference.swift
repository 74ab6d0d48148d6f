import FoundationEssentials
import TenonGGUF
import TenonSupport

/// What a user typed for a model: a path, an alias or `OWNER/REPO[@REVISION]`, and then perhaps `:QUANTIZATION`.
struct ModelReference: Sendable {
    enum Source: Sendable {
        case file(URL)
        case folder(URL)
        /// `place` is where its files go, relative to the folder of models.
        case hub(HubRepository, place: String)
    }

    let source: Source
    /// A quantization such as `Q4_K_M`, or the name or path of one GGUF file.
    var tag: String?

    init(_ text: String) throws {
        if let source = Self.local(text) {
            self.source = source
            return
        }
        if let address = Self.address(text), let source = Self.remote(address.repository) {
            (self.source, tag) = (source, address.path)
            return
        }
        let tagged = text.wholeMatch(of: /(.+):([A-Za-z0-9_.-]+)/)
        let name = tagged.map { String($0.1) } ?? text
        tag = tagged.map { String($0.2) }
        guard let source = Self.local(name) ?? Self.remote(name) else {
            let isPath = name.contains("/") || name.hasSuffix(".gguf")
            let aliases = ModelAlias.all.map(\.name)
            throw TenonError(
                .modelNotFound,
                isPath
                    ? "There is no model at \(name). Check the path, or name a hub repository as OWNER/REPO."
                    : """
                    No model is called \(name.quoted).\(name.suggestion(from: aliases)) Name a .gguf file, a folder, \
                    a hub repository as OWNER/REPO, or one of \(aliases.joined(separator: ", ")).
                    """)
        }
        self.source = source
    }

    /// An alias wins over a file of the same name, so that the working directory cannot replace the default model.
    private static func local(_ path: String) -> Source? {
        guard !path.isEmpty, alias(path) == nil else { return nil }
        let url = URL(filePath: path).absoluteURL.standardized
        return url.isFolder ? .folder(url) : url.exists ? .file(url) : nil
    }

    /// Reads the address of a GGUF file, of its page or of a repository's page, as a browser shows it.
    private static func address(_ text: String) -> (repository: String, path: String?)? {
        let pattern =
            /(?:(?:https?:\/\/)?(?:www\.)?(?:huggingface|hf)\.co\/|hf:\/\/)([^\/:]+\/[^\/:?#]+)(?:\/(?:blob|resolve|tree)\/([^\/?#]+))?(?:\/([^?#]+\.gguf))?\/?(?:[?#].*)?/
        guard let match = text.wholeMatch(of: pattern) else { return nil }
        let revision = match.2.map { $0 == "main" ? "" : "@\($0)" } ?? ""
        return (
            match.1 + revision, match.3.flatMap { URL(string: "file:///\($0)").map { String($0.path.dropFirst()) } }
        )
    }

    private static func remote(_ name: String) -> Source? {
        if let repository = alias(name)?.repository { return .hub(repository, place: repository.description) }
        let pattern =
            /(?:(?:https:\/\/)?(?:huggingface|hf)\.co\/)?((\w[\w.-]{0,95})\/(\w[\w.-]{0,95})(?:@(\w[\w.-]{0,95}))?)/
        guard !name.hasSuffix(".gguf"), let match = name.wholeMatch(of: pattern.asciiOnlyWordCharacters()) else {
            return nil
        }
        // An alias shares its folder with the bare name of its repository, so both must mean one revision.
        if let alias = ModelAlias.all.first(where: { $0.repositoryName == match.1 }) {
            return .hub(alias.repository, place: String(match.1))
        }
        let repository = HubRepository(
            owner: String(match.2), name: String(match.3), revision: String(match.4 ?? "main"))
        return .hub(repository, place: String(match.1))
    }

    private static func alias(_ name: String) -> ModelAlias? {
        ModelAlias.all.first { $0.name == name.lowercased() }
    }
}
