import FoundationEssentials
import TenonJSON
import TenonProjects
import TenonSupport

extension Command {
    private static let language = Flag(
        "language", "The plugin's language (default: swift).", choices: PluginProject.Language.allCases.map(\.rawValue))

    static let refreshSDK = Command(
        name: "sdk refresh", summary: "Replace a project's copy of the SDK with this Tenon's.",
        operands: [Operand("DIR", "The project.")]
    ) { arguments in
        try PluginProject(at: URL(filePath: arguments.operands[0])).refreshSDK()
        Console.print("\(arguments.operands[0]) now has the SDK of Tenon \(tenonVersion).")
        return .done
    }

    static let new = Command(
        name: "new", summary: "Start a plugin project with one working tool.",
        operands: [Operand("DIR", "A new or empty folder, whose name becomes the plugin's.")],
        flags: [language, .json],
        notes: "Example: tenon new greeter --language c && tenon test ./greeter"
    ) { arguments in
        let folder = arguments.operands[0]
        let language: PluginProject.Language = arguments.string(language).flatMap { .init(rawValue: $0) } ?? .swift
        let source = try PluginProject.create(at: URL(filePath: folder), language: language)
        guard !arguments.has(.json) else {
            Console.print(json: ["folder": .string(folder), "source": .string(source)])
            return .done
        }
        let plugin = (folder.contains("/") ? folder : "./\(folder)").shellQuoted
        Console.print(
            """
            Created \(folder). Its tool is in \(source). Next:

              tenon test \(plugin)
              tenon call \(plugin) greet '{"name": "Ada"}'
              tenon run --plugin \(plugin) "Greet Ada."
            """)
        return .done
    }
}
