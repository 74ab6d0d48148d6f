import PluginDocuments
import TenonSDK

#exportPlugin(
    "files", description: "Lists, reads, searches and writes the files beneath one folder.",
    instructions: """
        The user's notes, lists and records are in these files:
        {list_files}
        Read a file before you change it. If no name fits, find the file with search_files.
        To add an item, use append_file.
        For a total or a count in a CSV or Excel file, use query_csv.
        """,
    settings: [
        PluginSetting("root", description: "The folder to work in.", default: "."),
        PluginSetting(
            "unhide", description: "Hidden paths that the tools may use, such as .github,.gitignore.", default: ""),
    ],
    permissions: [.read("{root}"), .run(Document.pdfProgram), .data],
    tools: [ListFiles(), ReadFile(), SearchFiles(), QueryCSV(), WriteFile(), AppendFile(), EditFile()]
) { try SavedCopies().rollBackUnfinished(in: Root()) }
