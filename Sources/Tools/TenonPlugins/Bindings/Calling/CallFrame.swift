import TenonJSON
import TenonSupport

/// The memory of one call to a bound function: its arguments as C wants them, and then what it wrote.
struct CallFrame {
    /// What a parameter points to.
    private typealias Pointee = (address: UnsafeMutableRawPointer, count: Int)

    private let function: Binding.Function
    private let arena = Arena()
    private var pointees: [String: Pointee] = [:]
    /// The address of each argument.
    private(set) var arguments: [UnsafeMutableRawPointer] = []
    let result: UnsafeMutableRawPointer

    init(_ function: Binding.Function, arguments given: JSON, settings: JSON, context: UnsafeMutableRawPointer?) throws
    {
        self.function = function
        result = arena.allocate(function.result.type?.size ?? 0)
        // Buffers come first, since other parameters carry their lengths.
        for parameter in function.parameters {
            guard let content = parameter.content else { continue }
            let value: JSON? = try value(for: parameter, given: given, settings: settings)
            pointees[parameter.name] = try buffer(of: content, for: parameter, holding: value)
        }
        for parameter in function.parameters {
            let slot: UnsafeMutableRawPointer = arena.allocate(parameter.valueType?.size ?? 0)
            if let type = parameter.valueType, let value = try value(for: parameter, given: given, settings: settings) {
                try type.store(value, at: slot, in: arena, name: parameter.name)
            }
            switch parameter.form {
            case .value, .null: arguments.append(slot)
            case .context where !parameter.isOutput: pass(context)
            case .buffer: pass(pointees[parameter.name]?.address)
            case .reference, .context:
                pointees[parameter.name] = (slot, 1)
                pass(slot)
            }
        }
    }

    /// The context that the function made.
    var context: UnsafeMutableRawPointer? {
        let parameter = function.parameters.first { if case .context = $0.form { $0.isOutput } else { false } }
        return (parameter.flatMap { pointees[$0.name]?.address } ?? result).load(as: UnsafeMutableRawPointer?.self)
    }

    /// The strings that the function handed over, each with the name of the function that frees it.
    var ownedStrings: [(free: String, string: UnsafeMutableRawPointer)] {
        let slots = function.parameters.map { ($0.free, pointees[$0.name]?.address) } + [(function.result.free, result)]
        return slots.compactMap { free, slot in
            guard let free, let string = slot?.load(as: UnsafeMutableRawPointer?.self) else { return nil }
            return (free, string)
        }
    }

    /// The result, and every output parameter that is not just a length.
    func outputs() throws -> JSON.Object {
        var outputs: JSON.Object = [:]
        if function.result.isShown {
            let isTaken = function.parameters.contains { $0.isOutput && $0.name == "result" }
            outputs[isTaken ? "return value" : "result"] = function.result.type?.load(from: result)
        }
        for parameter in function.parameters where parameter.isOutput {
            if case .length = parameter.source { continue }
            guard let (address, room) = pointees[parameter.name] else { continue }
            outputs[parameter.name] =
                try parameter.content?.load(from: address, count: usedLength(of: parameter.name, room: room))
                ?? parameter.valueType?.load(from: address)
        }
        return outputs
    }

    private mutating func pass(_ pointer: UnsafeMutableRawPointer?) {
        arguments.append(UnsafeMutableRawPointer(arena.copy([pointer])))
    }

    private func value(for parameter: Binding.Parameter, given: JSON, settings: JSON) throws -> JSON? {
        switch parameter.source {
        case .unset:
            return nil
        case .fixed(let value):
            return value
        case .argument(let fallback):
            return given[parameter.name] ?? fallback ?? .null
        case .setting(let section, let key):
            let text = settings[section]?[key]?.string ?? ""
            return parameter.schema["type"] == "string" ? .string(text) : (try? JSON(parsing: text)) ?? .null
        case .length(let buffer):
            let count = pointees[buffer]?.count ?? 0
            if let limit = parameter.valueType?.integerType?.range.upperBound, count > limit {
                throw TenonError(.invalidInput, "\(buffer) is too long: its length is \(count), and \(limit) fits.")
            }
            return JSON(count)
        }
    }

    private func buffer(of content: Binding.Parameter.Content, for parameter: Binding.Parameter, holding value: JSON?)
        throws -> Pointee
    {
        guard let value else { return (arena.allocate((parameter.count ?? 0) * content.stride), parameter.count ?? 0) }
        let hasLength = function.parameters.contains { $0.source == .length(of: parameter.name) }
        if case .text = content, !hasLength, value.string?.utf8.contains(0) == true {
            throw TenonError(.invalidInput, "\(parameter.name) must be text without NUL.")
        }
        let buffer = try content.store(value, in: arena, name: parameter.name)
        if let count = parameter.count, count != buffer.count {
            throw TenonError(.invalidInput, "\(parameter.name) must have a length of \(count), not \(buffer.count).")
        }
        return buffer
    }

    /// How much of a buffer the function says that it filled.
    private func usedLength(of buffer: String, room: Int) throws -> Int {
        var reported: Int128? = function.result.lengthOf == buffer ? function.result.type?.loadCode(from: result) : nil
        if let length = function.parameters.first(where: { $0.isOutput && $0.source == .length(of: buffer) }) {
            reported = pointees[length.name].flatMap { length.valueType?.loadCode(from: $0.address) }
        }
        guard let reported else { return room }
        guard (0...Int128(room)).contains(reported) else {
            throw TenonError(
                .limitExceeded, "\(function.symbol) gave \(reported) as the length of \(buffer), which holds \(room).")
        }
        return Int(reported)
    }
}
