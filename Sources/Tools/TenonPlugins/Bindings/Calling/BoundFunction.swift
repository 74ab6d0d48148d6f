import Glibc
import TenonJSON
import TenonSupport

/// A function of a loaded library, ready to be called with JSON.
struct BoundFunction: Sendable {
    typealias Release = @convention(c) @Sendable (UnsafeMutableRawPointer) -> Void
    private typealias Explain = @convention(c) @Sendable (Int32) -> UnsafePointer<CChar>?

    private let declaration: Binding.Function
    private let code: ForeignFunction
    private var releases: [String: Release] = [:]
    private var explain: Explain?

    init(_ declaration: Binding.Function, in library: DynamicLibrary) throws {
        self.declaration = declaration
        let types = declaration.parameters.map {
            if case .value(let type) = $0.form { type } else { ForeignFunction.pointer }
        }
        code = try ForeignFunction(
            library.require(declaration.symbol, as: (@convention(c) () -> Void).self), parameters: types,
            result: declaration.result.isContext ? ForeignFunction.pointer : declaration.result.type)
        for case let name? in declaration.parameters.map(\.free) + [declaration.result.free] {
            releases[name] = try library.require(name, as: Release.self)
        }
        if let name = declaration.result.status?.message, name != Binding.Status.errno {
            explain = try library.require(name, as: Explain.self)
        }
    }

    /// Calls the function and, if it succeeded, lets `read` see its frame before the memory goes.
    func call<Value>(
        _ arguments: JSON, settings: JSON, context: UnsafeMutableRawPointer?, read: (CallFrame) throws -> Value
    ) throws -> Value {
        let frame = try CallFrame(declaration, arguments: arguments, settings: settings, context: context)
        defer {
            for (free, string) in frame.ownedStrings { releases[free]?(string) }
            extendLifetime(frame)
        }
        let errorNumber = code.call(frame.arguments, result: frame.result)
        try checkStatus(at: frame.result, errorNumber: errorNumber)
        return try read(frame)
    }

    private func checkStatus(at result: UnsafeRawPointer, errorNumber: Int32) throws {
        guard let status = declaration.result.status, let type = declaration.result.type else { return }
        let code = type.loadCode(from: result)
        if status.isSuccess(code) { return }
        let explanation: UnsafePointer<CChar>? =
            status.message == Binding.Status.errno
            ? UnsafePointer(strerror(errorNumber)) : explain?(Int32(truncatingIfNeeded: code))
        let reason: String? = status.errors[code] ?? explanation.map { String(cString: $0) }
        let shown = type.load(from: result)
        throw TenonError(
            .invalidInput,
            "\(declaration.symbol) failed with status \(shown.string ?? shown.text())\(reason.map { ": \($0)" } ?? ".")"
        )
    }
}

extension DynamicLibrary {
    func require<Function>(_ name: String, as type: Function.Type) throws -> Function {
        guard let function = function(name, as: type) else {
            throw TenonError(.invalidPlugin, "The library has no function '\(name)'. Check the name in the manifest.")
        }
        return function
    }
}
