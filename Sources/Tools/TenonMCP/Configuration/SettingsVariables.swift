import FoundationEssentials
import TenonJSON
import TenonSupport

/// What `${…}` stands for in an editor's settings file.
struct SettingsVariables {
    private let folder: URL
    /// The values that the file would have an editor ask for.
    private let inputs: [JSON]
    private let environment: [String: String] = ProcessInfo.processInfo.environment

    init(file: URL, inputs: [JSON]) {
        folder = file.absoluteURL.standardized.deletingLastPathComponent()
        self.inputs = inputs
    }

    /// An editor keeps its file in a hidden folder of the project, such as `.vscode`.
    private var project: URL { folder.lastPathComponent.hasPrefix(".") ? folder.deletingLastPathComponent() : folder }

    func expand(_ field: JSONReader) throws -> String {
        let text = try field.json.number?.description ?? field.json.bool?.description ?? field.string()
        return try text.replacing(/\$\{(?:(\w+):)?([A-Za-z_\/][\w.\-]*)(?::-([^}]*))?\}/) { match in
            let name = String(match.2)
            switch (match.1, name) {
            case (nil, "workspaceFolder"), (nil, "workspaceRoot"): return project.path
            case (nil, "workspaceFolderBasename"): return project.lastPathComponent
            case (nil, "userHome"): return "~".expandingHome
            case (nil, "pathSeparator"), (nil, "/"): return "/"
            case ("input", _):
                let variable = name.uppercased().replacing(/\W/, with: "_")
                if let value = environment[variable]
                    ?? inputs.first(where: { $0["id"]?.string == name })?["default"]?.string
                {
                    return value
                }
                throw field.fault(
                    "has ${input:\(name)}, which an editor would ask for. Set the environment variable \(variable).")
            case (nil, _), ("env", _):
                if let fallback = match.3, environment[name]?.isEmpty != false { return String(fallback) }
                guard let value = environment[name] else {
                    throw field.fault("needs the environment variable \(name). Set it.")
                }
                return value
            default: throw field.fault("has \(match.0), which only an editor knows. Write the value out.")
            }
        }
    }

    func url(_ field: JSONReader) throws -> URL {
        URL(filePath: try expand(field).expandingHome, relativeTo: folder).absoluteURL
    }

    /// Reads the `NAME=value` lines of the file that a field names.
    func environment(in field: JSONReader) throws -> [String: String] {
        let beside = try url(field)
        let file = try TextFile(
            beside.exists ? beside : URL(filePath: expand(field), relativeTo: project).absoluteURL, limit: 1 << 20)
        var values: [String: String] = [:]
        for (number, line) in zip(1..., file.text.split(separator: "\n", omittingEmptySubsequences: false))
        where line.wholeMatch(of: /\s*(#.*)?/) == nil {
            guard
                let match = line.wholeMatch(
                    of: /\s*(?:export\s+)?([\w.\-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^"'].*?)?)(?:\s+#.*)?\s*/)
            else {
                throw TenonError(
                    .invalidInput,
                    "\(file.path), line \(number), is not of the form NAME=value. Put each value on one line.")
            }
            values[String(match.1)] = String(match.2?.replacing("\\n", with: "\n") ?? match.3 ?? match.4 ?? "")
        }
        return values
    }
}
