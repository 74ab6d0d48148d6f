import PluginSQL
import TenonSDK

// The folder is needed because a live database's -wal and -shm files come and go beside it.
#exportPlugin(
    "sqlite", description: "Answers questions from one SQLite database, and never changes it.",
    instructions: """
        The database has only these tables:
        {list_tables}
        Let SQL do the counting and adding, and join tables to get names in place of ids.
        """, lookup: "find_tables", workedExamples: .sqlite,
    settings: [PluginSetting("path", description: "The database file.", example: ":memory:")],
    permissions: [.read("{path}/..")],
    concurrent: true,
    tools: [ListTables(), FindTables(), DescribeTable(), Query()]
) { _ = try Database().tableNames() }
