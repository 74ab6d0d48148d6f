package import FoundationEssentials
package import TenonGGUF
package import TenonSupport

/// The models on this machine, kept as `OWNER/REPO/NAME-QUANTIZATION.gguf`, and the way to get more.
package struct ModelStore: Sendable {
    package struct Entry: Sendable {
        /// What selects this model, such as `smollm2-1.7b:Q4_0`.
        package let name: String
        /// One file, or every shard in order.
        package let files: [URL]

        package var bytes: Int { files.reduce(0) { $0 + ($1.fileSize ?? 0) } }
    }

    /// Looks at the header of a ready-made file before its download, and throws to refuse it.
    package typealias Admission = @Sendable (GGUFFile) async throws -> Void

    package static let defaultModel: String = "smollm3-3b"
    package static let embeddingModel: String = "minilm"

    private let home: Home
    private let environment: [String: String]

    /// - Parameters:
    ///   - home: Where models are kept.
    ///   - environment: The source of `HF_ENDPOINT`, `HF_TOKEN` and the place of the Hugging Face cache.
    package init(home: Home = Home(), environment: [String: String] = ProcessInfo.processInfo.environment) {
        self.home = home
        self.environment = environment.filter { !$0.value.isEmpty }
    }

    /// The model to use when none is named.
    package var preferredModel: String { environment["TENON_MODEL"] ?? Self.defaultModel }

    /// The GGUF file of `model`, or `nil` if it must be pulled first. This never uses the network.
    package func installedFile(for model: String) throws -> URL? {
        try files(of: ModelReference(model), takingAny: true)?.first
    }

    /// The GGUF file of a model that is about to be used, which is pulled first if that is needed and allowed.
    package func file(
        for model: String, downloading: Bool, admit: Admission? = nil,
        progress: @escaping @Sendable (PullProgress) -> Void
    ) async throws -> URL {
        if let url = try installedFile(for: model) { return url }
        guard downloading else {
            throw TenonError(.modelNotFound, "The model '\(model)' is not on this machine. Run `tenon pull \(model)`.")
        }
        let url = try await pull(model, progress: progress, admit: admit)
        // The model works without its companion, and whatever misses that says how to get it.
        do { try await pullCompanion(of: model, progress: progress) } catch is TenonError {}
        return url
    }

    /// Fetches the embedding model if `model` is the default one, which it comes with.
    package func pullCompanion(of model: String, progress: @escaping @Sendable (PullProgress) -> Void) async throws {
        guard try place(of: ModelReference(model).source) == place(of: ModelReference(Self.defaultModel).source) else {
            return
        }
        _ = try await pull(Self.embeddingModel, progress: progress)
    }

    /// Fetches and converts `model` unless that was done before, and returns its GGUF file.
    ///
    /// The file appears whole or not at all. After an interruption, the next call continues the download.
    package func pull(
        _ model: String, quantization: Quantization? = nil,
        progress: @escaping @Sendable (PullProgress) -> Void = { _ in }, admit: Admission? = nil
    ) async throws -> URL {
        var reference = try ModelReference(model)
        if let quantization {
            guard reference.tag?.uppercased() ?? quantization.rawValue == quantization.rawValue else {
                throw TenonError(.invalidInput, "\(model) already names a quantization. Name only one.")
            }
            reference.tag = quantization.rawValue
        }
        let place = place(of: reference.source)
        reference.tag = reference.tag ?? ModelAlias.all.first { $0.repositoryName == place }?.quantization?.rawValue
        if let file = soundFile(of: reference) { return file }

        let stagingFolder = stagingFolder(for: place)
        try File.createFolder(stagingFolder.deletingLastPathComponent())
        let lock = try await File.lock(stagingFolder.appendingPathExtension("lock")) {
            progress(PullProgress(.waiting, model))
        }
        defer { withExtendedLifetime(lock) {} }
        if let file = soundFile(of: reference) { return file }

        let pull = Pull(
            tag: reference.tag, stagingFolder: stagingFolder, destination: home.models.appending(path: place),
            admit: admit, progress: progress)
        switch reference.source {
        case .file(let url): return url
        case .folder(let url): return try await pull.run(from: FolderSource(url))
        case .hub(let repository, _): return try await pull.run(from: repository, environment: environment)
        }
    }

    package var entries: [Entry] {
        home.models.contents.flatMap(\.contents).flatMap { folder -> [Entry] in
            let place = folder.pathComponents.suffix(2).joined(separator: "/")
            let name = ModelAlias.all.first { $0.repositoryName == place }?.name ?? place
            return GGUFListing(folder: folder).models.map { model in
                Entry(name: "\(name):\(model.tag)", files: model.paths.map { folder.appending(path: $0) })
            }
        }
    }

    /// The repositories whose pull stopped part of the way, and the space that each takes meanwhile.
    package var unfinished: [(name: String, bytes: Int)] {
        stagingFolder(for: "").contents.map {
            (name: $0.lastPathComponent.replacing("+", with: "/"), bytes: FolderSource($0).size)
        }
        .filter { $0.bytes > 0 }
    }

    /// Deletes one quantization of a model or, if none is named, all of them and any unfinished download.
    ///
    /// Only the store's own files are ever deleted, never the file or folder that a model came from.
    ///
    /// - Returns: What was deleted.
    package func remove(_ model: String) throws -> [URL] {
        let reference = try ModelReference(model)
        let place = place(of: reference.source)
        let folder = home.models.appending(path: place)
        let doomed: [URL] =
            if case .file(let url) = reference.source {
                entries.first { $0.files[0].standardized.path == url.path }?.files ?? []
            } else if let tag = reference.tag {
                GGUFListing(folder: folder).model(tagged: tag)?.paths.map { folder.appending(path: $0) } ?? []
            } else {
                [folder, stagingFolder(for: place)].filter(\.exists)
            }
        guard !doomed.isEmpty else {
            throw TenonError(.modelNotFound, "\(model) is not among the pulled models. `tenon models` lists them.")
        }
        for url in doomed { try FileManager.default.removeItem(at: url) }
        // A projector and settings go with the last model that they came with.
        let parent = doomed[0].deletingLastPathComponent()
        let isLast = doomed[0].pathExtension == "gguf" && GGUFListing(folder: parent).models.isEmpty
        let companions = (isLast ? parent.contents : []).filter {
            GGUFListing.isProjector($0.path) || $0.lastPathComponent == RecommendedSampling.fileName
        }
        for url in companions { try FileManager.default.removeItem(at: url) }
        return doomed + companions
    }

    /// A damaged file of the store's own counts as absent, so that a pull replaces it.
    private func soundFile(of reference: ModelReference) -> URL? {
        guard let file = files(of: reference, takingAny: false)?.first else { return nil }
        if case .file = reference.source { return file }
        return file.path.hasPrefix(home.models.path) && (try? GGUFFile(file)) == nil ? nil : file
    }

    private func files(of reference: ModelReference, takingAny: Bool) -> [URL]? {
        func files(in folder: URL, takingAny: Bool) -> [URL]? {
            let listing = GGUFListing(folder: folder)
            let fallback: GGUFListing.Model? = takingAny && reference.tag == nil ? listing.models.first : nil
            return (listing.model(tagged: reference.tag) ?? fallback)?.paths.map { folder.appending(path: $0) }
        }
        if case .file(let url) = reference.source { return [url] }
        if case .folder(let url) = reference.source, let own = files(in: url, takingAny: true) { return own }
        return files(in: home.models.appending(path: place(of: reference.source)), takingAny: takingAny)
    }

    private func place(of source: ModelReference.Source) -> String {
        switch source {
        case .hub(_, let place): place
        case .file(let url), .folder(let url): "_local/\(FolderSource(url).fingerprint)"
        }
    }

    /// Where a model's files are until they are complete. It is beside the models, so that a rename installs them.
    private func stagingFolder(for place: String) -> URL {
        home.models.appending(path: ".unfinished/\(place.replacing("/", with: "+"))")
    }
}
