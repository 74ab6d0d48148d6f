import TenonAgents
import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSession
import TenonSupport

extension Command {
    static let call = Command(
        name: "call", summary: "Call one tool without a model, and print its output.",
        operands: [
            .plugin, Operand("TOOL", "The tool's name."),
            Operand("JSON", "The arguments as an object, or - for standard input (default: {}).", count: .optional),
        ],
        flags: PluginFlags.all + UserApproval.flags + [.json],
        notes: #"Example: tenon call calculator calculate '{"expression": "2^64"}'"#
    ) { arguments in
        let tool = arguments.operands[1]
        let content = GeneratedContent(
            exactly: try await toolArguments(from: arguments.operands.dropFirst(2).first ?? ""))
        let plugin = try await Plugin.load([arguments.operands[0]], options: PluginFlags(arguments).options)[0]
        let output: String
        do {
            if let changer = plugin.tools.first(where: { $0.name == tool && $0.changesState }) {
                output = try await changer.guarded(by: UserApproval(arguments).decide).call(content: content).parts.text
            } else {
                output = try await plugin.call(tool, arguments: content)
            }
        } catch {
            await plugin.close()
            throw error
        }
        await plugin.close()
        if arguments.has(.json) { Console.print(json: ["output": .string(output)]) } else { Console.print(output) }
        return .done
    }

    private static func toolArguments(from operand: String) async throws -> JSON {
        let text = operand == "-" ? try await Console.readInput() : operand
        do {
            return text.allSatisfy(\.isWhitespace) ? [:] : try JSON(parsing: text)
        } catch {
            throw TenonError(
                .invalidInput, #"The arguments are not valid JSON: \#(error). Write them like '{"name": "value"}'."#)
        }
    }
}
