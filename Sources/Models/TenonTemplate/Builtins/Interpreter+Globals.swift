import Foundation

extension Interpreter {
    /// The functions that every template may call.
    enum Global: String, CaseIterable {
        case namespace
        case range
        case raiseException = "raise_exception"
        case formatNow = "strftime_now"
    }

    /// The longest `range`, as in Jinja's sandbox.
    private static let rangeLimit = 100_000

    func call(_ name: String, _ arguments: Arguments) throws(TemplateError) -> Value {
        guard case .function(let function) = variable(name) else { throw TemplateError("'\(name)' is no function") }
        if let macro = macros[function] { return .text(try expand(macro, arguments)) }
        switch Global(rawValue: function) {
        case .namespace:
            try budget.allocate(arguments.labelled.count + 4, times: 4 * Budget.elementCost)
            namespaces.append(Dictionary(arguments.labelled.map { ($0.label, $0.value) }) { $1 })
            return .namespace(id: namespaces.count - 1)
        case .range: return try range(arguments.positional)
        case .formatNow: return .text(MarkedText(data: formatDate(try arguments.text(0)?.string ?? "")))
        case .raiseException: throw TemplateError(String((arguments[0]?.printed.string ?? "").prefix(500)))
        case nil: throw TemplateError("'\(name)' is no function")
        }
    }

    private func range(_ arguments: [Value]) throws(TemplateError) -> Value {
        let numbers = arguments.compactMap(\.asInteger)
        let step = numbers.dropFirst(2).first ?? 1
        guard numbers.count == arguments.count, (1...3).contains(numbers.count), step != 0 else {
            throw TemplateError("range takes one to three integers, and a step other than zero")
        }
        let (start, stop) = numbers.count == 1 ? (0, numbers[0]) : (numbers[0], numbers[1])
        let items = stride(from: start, to: stop, by: step).prefix(Self.rangeLimit + 1).map(Value.integer)
        guard items.count <= Self.rangeLimit else { throw TemplateError("a range is longer than \(Self.rangeLimit)") }
        try budget.allocate(items.count, times: Budget.elementCost)
        return .list(items)
    }

    private func formatDate(_ format: String) -> String {
        var seconds = time_t(date.timeIntervalSince1970)
        var parts = tm()
        localtime_r(&seconds, &parts)
        var buffer = [CChar](repeating: 0, count: 256)
        let length = strftime(&buffer, buffer.count, format, &parts)
        return String(decoding: buffer.prefix(length).map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
