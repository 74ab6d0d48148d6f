import Synchronization
import TenonJSON
import TenonSupport

/// A plain C library that a binding manifest turns into a plugin.
struct BoundLibrary: PluginCode {
    /// Keeps the calls to one library apart, even those of different sessions in one process.
    private final class Turns: Sendable {
        static let byLibrary = Mutex<[String: Turns]>([:])

        let lock = Mutex<Void>(())
    }

    let manifest: String
    private let tools: [String: BoundFunction]
    private let openContext: BoundFunction?
    /// What is called on a new context before it is ready.
    private let openingSteps: [BoundFunction]
    private let closeContext: BoundFunction.Release?
    /// Nil if the library may be entered by several threads.
    private let turns: Turns?

    init(_ binding: Binding) throws {
        let library = try DynamicLibrary(binding.library)
        manifest = binding.manifest.text()
        tools = try binding.tools.mapValues { try BoundFunction($0, in: library) }
        openContext = try binding.context.map { try BoundFunction($0.open, in: library) }
        openingSteps = try binding.context?.steps.map { try BoundFunction($0, in: library) } ?? []
        closeContext = try binding.context?.close.map { try library.require($0, as: BoundFunction.Release.self) }
        let turns = Turns.byLibrary.withLock { all in
            let turns = all[binding.library] ?? Turns()
            all[binding.library] = turns
            return turns
        }
        self.turns = binding.isConcurrent ? nil : turns
    }

    func open(session: UInt64, settings: String) throws -> any PluginInstance {
        var instance = Instance(library: self, settings: try JSON(parsing: settings))
        guard let openContext else { return instance }
        try takeTurn {
            instance.context = try openContext.call([:], settings: instance.settings, context: nil, read: \.context)
        }
        guard instance.context != nil else {
            throw TenonError(.invalidPlugin, "The function that opens its context gave NULL. Check its settings.")
        }
        do {
            try takeTurn {
                for step in openingSteps {
                    try step.call([:], settings: instance.settings, context: instance.context) { _ in }
                }
            }
        } catch {
            instance.close()
            throw error
        }
        return instance
    }

    private func takeTurn(_ work: () throws -> Void) rethrows {
        guard let turns else { return try work() }
        try turns.lock.withLock { _ in try work() }
    }

    private struct Instance: PluginInstance, @unchecked Sendable {
        let library: BoundLibrary
        let settings: JSON
        var context: UnsafeMutableRawPointer?

        func call(_ id: UInt64, tool: String, arguments: String) {
            var completion: Completion = .failure("There is no such tool.")
            do {
                try library.takeTurn {
                    guard let function = library.tools[tool] else { return }
                    completion = try function.call(JSON(parsing: arguments), settings: settings, context: context) {
                        Self.completion(for: try $0.outputs())
                    }
                }
            } catch {
                completion = .failure("\(error)")
            }
            Runner.owning(id)?.complete(id, completion)
        }

        /// A C function cannot be asked to stop. The host ends the worker instead.
        func cancel(_ id: UInt64) {}

        func close() {
            if let context { library.takeTurn { library.closeContext?(context) } }
        }

        private static func completion(for outputs: JSON.Object) -> Completion {
            let value: JSON = outputs.count > 1 ? .object(outputs) : outputs.first?.value ?? "Done."
            return Completion(isJSON: value.string == nil, body: value.string ?? value.text())
        }
    }
}
