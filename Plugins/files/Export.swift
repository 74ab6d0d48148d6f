import TenonSDK

#exportPlugin(
    "files", description: "Lists, reads, searches and writes the text files beneath one folder.",
    instructions: """
        The user's notes, lists and records are in files. Read the file that the user names. If none is named, \
        find it with search_files, and never guess a path. For a total or a count in a CSV file, use query_csv.
        """,
    settings: [PluginSetting("root", description: "The folder to work in.", default: ".")],
    permissions: [.read("{root}")],
    tools: [ListFiles(), ReadFile(), SearchFiles(), QueryCSV(), WriteFile(), AppendFile(), EditFile()]
) { _ = try Root() }
