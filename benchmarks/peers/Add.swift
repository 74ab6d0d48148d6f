// The trivial tool of round-trip.sh.

import TenonSDK

struct Add: Tool {
    @Generable
    struct Arguments {
        let a: Int
        let b: Int
    }

    let name: String = "add"
    let description: String = "Add two integers."

    func call(arguments: Arguments) -> String { String(arguments.a + arguments.b) }
}

#exportPlugin("adder", tools: [Add()])
