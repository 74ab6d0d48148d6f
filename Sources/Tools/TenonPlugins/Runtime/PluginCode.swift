import FoundationEssentials

/// Loaded code that offers tools: a library that implements tenon.h, or a binding of one that does not.
protocol PluginCode: Sendable {
    var manifest: String { get }

    func open(session: UInt64, settings: String) throws -> any PluginInstance
}

/// Loads a plugin's code into this process.
func loadCode(at path: String) throws -> any PluginCode {
    try URL(filePath: path).isBindingManifest ? BoundLibrary(path: path) : NativePlugin(path: path)
}

/// One session of loaded code. It reports through ``Runner``, by the ids that it is given.
protocol PluginInstance: Sendable {
    func call(_ id: UInt64, tool: String, arguments: String)
    func cancel(_ id: UInt64)
    func close()
}
