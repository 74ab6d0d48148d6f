import FoundationEssentials
import Glibc
import Synchronization
import TenonGGUF
import TenonSupport

/// Brings one model into the store. Whoever runs it holds the lock on its staging folder.
struct Pull: Sendable {
    /// A file to install, which another program's cache may keep under a different name.
    private typealias Part = (url: URL, name: String)

    /// The first request for a header, which most fit in.
    private static let headerStep: Int = 8 << 20

    let tag: String?
    /// Holds files until the model is installed.
    let stagingFolder: URL
    let destination: URL
    let admit: ModelStore.Admission?
    let progress: PullProgress.Handler

    func run(from repository: HubRepository, environment: [String: String]) async throws -> URL {
        let cache = HuggingFaceCache(repository, environment: environment)
        let source: any ModelSource
        do {
            let client = try HubClient(environment: environment, progress: progress)
            source = try await HubSource(
                repository, client: client, cache: cache, folder: stagingFolder, progress: progress)
        } catch let error as TenonError where [.downloadFailed, .accessDenied].contains(error.code) {
            guard let snapshot = cache.snapshot(at: repository.revision) else { throw error }
            source = FolderSource(snapshot, name: repository.description)
        }
        return try await run(from: source)
    }

    func run(from source: any ModelSource) async throws -> URL {
        let quantization = tag.map { Quantization(rawValue: $0.uppercased()) } ?? .q4Type0
        let draft = stagingFolder.appending(
            path: "drafts/\(source.name.plainFileName)-\(quantization?.rawValue ?? "").gguf")
        try File.createFolder(draft.deletingLastPathComponent())
        let recorder = RecordingSource(source)
        var canContinue = false
        defer { tidy(removing: canContinue ? [] : Draft.files(at: draft) + recorder.files.filter(isOwn)) }
        do {
            return try install(await gather(from: recorder, as: quantization, draft: draft))
        } catch {
            let code: TenonError.Code? = (error as? TenonError)?.code
            canContinue = error is CancellationError || [.downloadFailed, .accessDenied, .fileAccess].contains(code)
            throw error
        }
    }

    /// Spares what else the staging folder holds, such as the unfinished download of another quantization.
    private func tidy(removing files: [URL]) {
        for file in files { try? FileManager.default.removeItem(at: file) }
        if FolderSource(stagingFolder).size == 0 { try? FileManager.default.removeItem(at: stagingFolder) }
    }

    /// Converts the weights where that is possible, and otherwise takes a ready-made file.
    private func gather(from source: any ModelSource, as quantization: Quantization?, draft: URL) async throws -> [Part]
    {
        var obstacle: TenonError?
        if let quantization {
            do {
                if let checkpoint = try await Checkpoint(from: source) {
                    try await checkpoint.write(to: draft, quantization: quantization, progress: progress)
                    return [(draft, draft.lastPathComponent)]
                }
            } catch let error as TenonError
                where [.unsupportedModel, .modelNotFound, .invalidInput].contains(error.code)
            {
                // A repository of GGUF files may have a config.json that is only a stub.
                obstacle = error
            }
        }
        let paths = try await source.paths()
        let listing = GGUFListing(paths: paths)
        let only: GGUFListing.Model? = tag == nil && listing.models.count == 1 ? listing.models[0] : nil
        guard let model = listing.model(tagged: tag) ?? only else {
            throw listing.models.isEmpty ? obstacle ?? nothingToPull(in: source) : noSuchTag(in: source, listing)
        }
        if let admit { try await admit(header(of: model, in: source)) }
        let companions = listing.projectors(for: model).prefix(1) + paths.filter { $0 == RecommendedSampling.fileName }
        var parts: [Part] = []
        for path in model.paths + companions {
            parts.append((try await source.required(path, from: source.file), URL(filePath: path).lastPathComponent))
        }
        return parts
    }

    /// Reads the start of each shard, and twice as much for as long as its header goes on.
    private func header(of model: GGUFListing.Model, in source: any ModelSource) async throws -> GGUFFile {
        func read(_ path: String, after earlier: GGUFFile?) async throws -> GGUFFile {
            let shard = try await source.required(path, from: source.shard)
            let name = "\(path) of \(source.name)"
            var start: [UInt8] = []
            while start.count < shard.size {
                start += try await shard.bytes(start.count..<min(max(2 * start.count, Self.headerStep), shard.size))
                if let header = try GGUFFile(start: start, name: name, after: earlier) { return header }
            }
            throw TenonError(invalidModel: name, "it is truncated inside its header")
        }
        var header = try await read(model.paths[0], after: nil)
        for path in model.paths.dropFirst() { header = try await read(path, after: header) }
        return header
    }

    /// Puts the first shard in place last, since it is what makes a model count as installed.
    private func install(_ parts: [Part]) throws -> URL {
        try check(parts)
        try File.createFolder(destination)
        let targets = parts.map { destination.appending(path: $0.name) }
        for (part, target) in zip(parts, targets).reversed() {
            // Another program's file is shared: by a hard link where possible, which outlives the original.
            let original = part.url.resolvingSymlinksInPath().path
            unlink(target.path)
            guard link(original, target.path) == 0 || (isOwn(part.url) ? rename : symlink)(original, target.path) == 0
            else { throw TenonError(cannot: "write \(target.path)") }
        }
        return targets[0]
    }

    /// Opens the model under its own names, by which its shards find each other.
    private func check(_ parts: [Part]) throws {
        let folder = stagingFolder.appending(path: "checked")
        try? FileManager.default.removeItem(at: folder)
        try File.createFolder(folder)
        defer { try? FileManager.default.removeItem(at: folder) }
        for part in parts {
            try FileManager.default.createSymbolicLink(
                at: folder.appending(path: part.name), withDestinationURL: part.url)
        }
        _ = try GGUFFile(folder.appending(path: parts[0].name))
    }

    private func isOwn(_ file: URL) -> Bool { file.path.hasPrefix(stagingFolder.path + "/") }

    private func nothingToPull(in source: any ModelSource) -> TenonError {
        TenonError(
            .modelNotFound,
            tag.flatMap { Quantization(rawValue: $0.uppercased()) == nil ? $0 : nil }.map {
                "\(source.name) has no GGUF files, and Tenon itself quantizes to Q4_0 or Q8_0, not \($0). Choose one of those."
            } ?? "\(source.name) holds neither a config.json with safetensors weights nor a GGUF file.")
    }

    private func noSuchTag(in source: any ModelSource, _ listing: GGUFListing) -> TenonError {
        let wanted = tag ?? GGUFListing.defaultTags.joined(separator: " or ")
        let offered = Set(listing.models.map(\.tag)).sorted().prefix(40).joined(separator: ", ")
        return TenonError(
            .modelNotFound, "\(source.name) has no \(wanted) file. Name one of these after a colon: \(offered).")
    }
}

/// Remembers the files that a source has handed out.
private final class RecordingSource: ModelSource {
    private let source: any ModelSource
    private let handedOut = Mutex<[URL]>([])

    init(_ source: any ModelSource) { self.source = source }

    var name: String { source.name }
    var files: [URL] { handedOut.withLock { $0 } }

    func paths() async throws -> [String] { try await source.paths() }

    func shard(_ path: String) async throws -> Shard? { try await source.shard(path) }

    func file(_ path: String) async throws -> URL? {
        guard let url = try await source.file(path) else { return nil }
        handedOut.withLock { $0.append(url) }
        return url
    }
}

extension ModelSource {
    /// Fetches a file that the model itself named, so whose path is not trusted.
    func required<Content>(_ path: String, from fetch: (String) async throws -> Content?) async throws -> Content {
        guard path.isConfinedPath else {
            throw TenonError(
                .invalidModel, "\(name) names the file \(path.quoted), which would lie outside its folder.")
        }
        guard let content = try await fetch(path) else { throw TenonError(.modelNotFound, "\(name) has no \(path).") }
        return content
    }
}
