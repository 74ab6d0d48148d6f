import FoundationEssentials
import TenonSupport

/// Loaded code that offers tools: a library that implements tenon.h, or a binding of one that does not.
protocol PluginCode: Sendable {
    var manifest: String { get }

    func open(session: UInt64, settings: String) throws -> any PluginInstance
}

/// Loads a plugin's code into this process.
func loadCode(at path: String) throws -> any PluginCode {
    let file = URL(filePath: path)
    guard file.isBindingManifest else { return try NativePlugin(path: path) }
    let root = JSONReader(try TextFile(file).json(), source: "Its manifest")
    let folder = file.deletingLastPathComponent()
    return try root["command"] == nil
        ? BoundLibrary(Binding(root, folder: folder))
        : WrappedCommand(declaration: CommandManifest(root, folder: folder))
}

/// One session of loaded code. It reports through ``Runner``, by the ids that it is given.
protocol PluginInstance: Sendable {
    func call(_ id: UInt64, tool: String, arguments: String)
    func cancel(_ id: UInt64)
    func close()
}
