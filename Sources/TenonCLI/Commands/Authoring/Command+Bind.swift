import TenonAuthoring
import TenonJSON
import TenonPlugins
import TenonSupport

extension Command {
    private static let library = Flag("library", "The library: a path, or a name such as libz.so.1.", value: "LIB")
    private static let pair = Flag(
        "pair", "Say which parameter holds a buffer's length.", value: "[FUNCTION.]BUFFER=LENGTH", isRepeatable: true)
    private static let out = Flag(
        "out", "Say that a pointer receives a result.", value: "[FUNCTION.]PARAMETER", isRepeatable: true)
    private static let setUp = Flag(
        "set-up", "Call this function on each new handle.", value: "FUNCTION", isRepeatable: true)
    private static let value = Flag(
        "value", "Fix a parameter's value.", value: "FUNCTION.PARAMETER=VALUE", isRepeatable: true)
    private static let include = Flag("include", "Look for headers here too.", value: "DIR", isRepeatable: true)
    private static let define = Flag("define", "Define a macro.", value: "NAME[=VALUE]", isRepeatable: true)

    static let bind = Command(
        name: "bind", summary: "Print a manifest that turns a C library's functions into tools.",
        operands: [
            Operand("HEADER", "The library's header: a path, or a name such as zlib.h."),
            Operand("FUNCTION", "The functions to bind (default: all).", count: .any),
        ],
        flags: [library, pair, out, setUp, value, include, define],
        notes: "Example: tenon bind zlib.h --library libz.so.1 zlibVersion crc32 --pair crc32.buf=len > zlib.json"
    ) { arguments in
        guard let name = arguments.string(library) else {
            throw TenonError(.usage, "--library is missing. Name the library that defines the functions.")
        }
        var binder = HeaderBinder(header: arguments.operands[0], library: name)
        binder.functions = Array(arguments.operands.dropFirst())
        binder.setUp = arguments.strings(setUp)
        binder.values = try arguments.pairs(value).mapValues { (try? JSON(parsing: $0)) ?? .string($0) }
        binder.compilerFlags =
            arguments.strings(include).flatMap { ["-I", $0] } + arguments.strings(define).flatMap { ["-D", $0] }
        binder.annotations = try [pair, out].flatMap { flag in
            try arguments.strings(flag).map { text in
                if let annotation = HeaderBinder.Annotation(text, isPair: flag.name == pair.name) { return annotation }
                throw TenonError(.usage, "\(flag.spelling) takes \(flag.value ?? ""), not '\(text)'.")
            }
        }
        let draft = try await binder.draft()
        for (function, reason) in draft.skipped { Console.note("Skipped \(function): \(reason).") }
        guard let manifest = draft.manifest else {
            throw TenonError(.invalidInput, "No function of \(arguments.operands[0]) could be bound to \(name).")
        }
        Console.print(manifest.text(.indented(2)))
        return .done
    }
}
