import TenonSupport

extension Command {
    static let completions = Command(
        name: "completions", summary: "Print a script that makes a shell complete tenon's commands and options.",
        operands: [Operand("SHELL", "bash, zsh or fish.")],
        notes: "Example: source <(tenon completions bash)"
    ) { arguments in
        let script = CompletionScript(commands: TenonCommand.commands)
        switch arguments.operands[0] {
        case "bash": Console.print(script.bash)
        case "zsh": Console.print(script.zsh)
        case "fish": Console.print(script.fish)
        case let other: throw TenonError(.usage, "There are completions for bash, zsh and fish, but not '\(other)'.")
        }
        return .done
    }
}
