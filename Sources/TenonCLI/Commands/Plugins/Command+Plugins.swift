extension Command {
    static let plugins: [Command] = [.tools, .call, .installPlugin, .listPlugins, .removePlugin]
}

extension Command.Operand {
    static let plugin = Self(
        "PLUGIN", "A bundled or installed plugin's name, or the path of a .so, a binding manifest or a project.")
}
