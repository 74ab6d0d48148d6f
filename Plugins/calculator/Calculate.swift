import TenonSDK

#exportPlugin(
    "calculator", description: "Arithmetic that is exact on integers.",
    instructions: "Do all arithmetic with calculate, on numbers that the user or a result gave.", concurrent: true,
    tools: [Calculate()])

struct Calculate: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "For example (2 + 3) * 4.") let expression: String
    }

    let name: String = "calculate"
    let description: String = "Evaluate an arithmetic expression."
    let onlyReads: Bool = true

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(Arguments(expression: "2^64 + 1"), output: "18446744073709551617"),
            ToolExample(Arguments(expression: "1 / 0"), error: "Division by zero"),
        ]
    }

    func call(arguments: Arguments) throws -> String {
        try Expression.evaluate(arguments.expression).description
    }
}
