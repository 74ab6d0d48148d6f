import TenonSDK

#exportPlugin(
    "files", description: "Lists, reads, searches and writes the text files beneath one folder.",
    settings: [PluginSetting("root", description: "The folder to work in.", default: ".")],
    permissions: [.read("{root}")],
    tools: [ListFiles(), ReadFile(), SearchFiles(), WriteFile()]
) { _ = try Root() }
