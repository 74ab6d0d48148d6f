import PluginDocuments
import TenonSDK

#exportPlugin(
    "files", description: "Lists, reads, searches and writes the files beneath one folder.",
    instructions: """
        Answer from the passages that are shown, if they suffice. Otherwise use search_files with other words.
        To change what a file says, use revise_file, once for each file.
        To add a line to a list or a log, use append_file.
        For a total or a count in a CSV or Excel file, use query_csv.
        """, lookup: "search_files", workedExamples: .files,
    settings: [
        PluginSetting("root", description: "The folder to work in.", default: "."),
        PluginSetting(
            "unhide", description: "Hidden paths that the tools may use, such as .github,.gitignore.", default: ""),
        PluginSetting(
            "index_seconds", description: "How long a search may spend on indexing by meaning.",
            default: Search.defaultSeconds),
    ],
    permissions: [.read("{root}"), .run(Document.pdfProgram), .data],
    concurrent: true,
    tools: [ListFiles(), ReadFile(), SearchFiles(), QueryCSV(), WriteFile(), AppendFile(), EditFile(), ReviseFile()]
) { try SavedCopies().rollBackUnfinished(in: Root()) }
