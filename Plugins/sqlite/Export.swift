import TenonSDK

// The folder is needed because a live database's -wal and -shm files come and go beside it.
#exportPlugin(
    "sqlite", description: "Answers questions from one SQLite database, and never changes it.",
    settings: [PluginSetting("path", description: "The database file.", example: ":memory:")],
    permissions: [.read("{path}/..")],
    tools: [ListTables(), DescribeTable(), Query()]
) { _ = try Database().tableNames() }
