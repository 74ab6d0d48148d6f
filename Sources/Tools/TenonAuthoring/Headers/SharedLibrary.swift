import FoundationEssentials
import TenonJSON
import TenonPlugins
import TenonSupport

/// A library's file as the dynamic loader would find it, and the symbols that it defines.
struct SharedLibrary {
    /// What a manifest calls it: an absolute path, or a name for the loader.
    let name: String
    let symbols: Set<String>

    /// Finds a library by its path, by its file's name, or as the linker names it: `z` for `libz.so.1`.
    init(finding request: String) async throws {
        let isPath = request.contains("/") || URL(filePath: request).exists && !URL(filePath: request).isFolder
        let file: URL = isPath ? URL(filePath: request).absoluteURL.standardized : try await Self.search(for: request)
        name = isPath ? file.path : file.lastPathComponent
        let listing = try await ExternalProgram("nm", from: "binutils").run(["-D", "--defined-only", "-P", file.path])
        guard listing.succeeded else {
            throw TenonError(.invalidInput, "\(file.path) is not a shared library. \(listing.errors)")
        }
        symbols = Set(listing.lines.map { String($0.prefix { $0 != " " && $0 != "@" }) })
    }

    func manifest(types: JSON.Object, context: JSON?, tools: [JSON]) -> JSON {
        let stem: Substring = URL(filePath: name).lastPathComponent.prefix { $0 != "." }
        let safe = String(stem.map { $0.isASCII && ($0.isLetter || $0.isNumber) ? $0 : "_" }.prefix(64))
        return [
            "version": JSON(Binding.version), "name": .string(safe.isEmpty ? "library" : safe),
            "library": .string(name), "types": types.isEmpty ? nil : .object(types), "context": context,
            "tools": .array(tools),
        ]
    }

    private static func search(for request: String) async throws -> URL {
        let folders: [Substring] = (ProcessInfo.processInfo.environment["LD_LIBRARY_PATH"] ?? "").split(separator: ":")
        // Each line of the loader's cache reads `libz.so.1 (libc6,x86-64) => /lib/libz.so.1`.
        let cache = try? await ExternalProgram("/sbin/ldconfig", from: "the C library").run(["-p"])
        let cached: [URL] = (cache?.lines ?? []).compactMap { $0.split(separator: " => ").dropFirst().first }
            .map { URL(filePath: String($0)) }
        let files = folders.flatMap { URL(filePath: String($0)).children } + cached
        let stems: [String] = ["\(request).", "\(request).so.", "lib\(request).so."]
        guard
            let file = files.first(where: { $0.lastPathComponent == request })
                ?? files.first(where: { stems.contains(where: $0.lastPathComponent.hasPrefix) })
        else {
            throw TenonError(
                .invalidInput,
                "The dynamic loader knows no library '\(request)'. Give its path, or a name that 'ldconfig -p' lists."
                    + request.suggestion(from: files.map(\.lastPathComponent)))
        }
        return file
    }
}
