public import FoundationEssentials
import TenonEngine
import TenonHub
import TenonSupport

extension LocalLanguageModel {
    /// Which model to run, and the bounds on what it may use.
    public struct Configuration: Hashable, Sendable {
        /// The model that is used when none is named. `TENON_MODEL` sets it.
        ///
        /// It is `smollm3-3b`, or `smollm2-1.7b` where only that has been pulled.
        public static var defaultModel: String { ModelStore().preferredModel }

        /// An alias, a hub repository, a folder or a `.gguf` file.
        public var model: String
        /// What computes the model.
        public var engine: EngineKind = .auto
        /// The llama-server program. By default it is `TENON_LLAMA_SERVER`, or else the one on `PATH`.
        public var llamaServer: URL?
        /// How the model is led to its calls.
        public var dialect: DialectKind = .auto
        /// How many threads compute. By default there is one for each core that the process may use.
        public var threads: Int?
        /// The most tokens in a prompt and its response. The model's own limit and ``memoryLimit`` cap it.
        ///
        /// By default only they do. A context takes memory as it grows, so a short conversation pays for no long one.
        public var contextSize: Int = .max
        /// The most bytes of attention state, for all sessions together.
        ///
        /// By default two full contexts fit, within a quarter of the machine's memory unless ``contextSize`` is set.
        /// Past it, the state of the session that has been idle longest is dropped, to be computed again if needed.
        public var memoryLimit: Int?
        /// How many requests share forward passes.
        public var maximumConcurrentRequests: Int = 8
        /// How many more may wait for their turn. One past that throws `rateLimited`.
        public var maximumQueueLength: Int = 64
        /// Whether the state of instructions and tool definitions is kept on disk for later processes.
        public var usesDiskCache: Bool = false
        /// Whether a model that is not on this machine is downloaded.
        public var downloadsModel: Bool = true
        /// The folder for models and caches. By default it is `TENON_HOME`, or else the XDG folders.
        public var home: URL?

        /// Describes a model with the default bounds.
        public init(model: String = defaultModel) { self.model = model }

        /// The tokens that a context holds however small the machine, and that an unlimited response may run to.
        static let usualContextSize: Int = 8192

        /// The most tokens in a response that was given no limit. One that never ends must not fill a long context.
        var longestResponse: Int { contextSize == .max ? Self.usualContextSize : .max }

        /// How many tokens all sessions together may hold.
        func capacity(contextLength: Int, bytesPerToken: Int, memory: Int = Machine.current.usableMemory) -> Int {
            let bytesPerToken = max(bytesPerToken, 1)
            if let memoryLimit { return memoryLimit / bytesPerToken }
            let share = contextSize == .max ? max(memory / 4 / bytesPerToken, Self.usualContextSize) : .max
            return min(2 * contextLength, share)
        }

        var folders: Home { home.map(Home.init(root:)) ?? Home() }

        func validate() throws(TenonError) {
            let bounds: KeyValuePairs<String, (value: Int?, least: Int)> = [
                "contextSize": (contextSize, 1), "memoryLimit": (memoryLimit, 1),
                "maximumConcurrentRequests": (maximumConcurrentRequests, 1),
                "maximumQueueLength": (maximumQueueLength, 0),
            ]
            for (name, bound) in bounds {
                guard let value = bound.value, value < bound.least else { continue }
                throw TenonError(.invalidInput, "The model's \(name) is \(value). Set it to \(bound.least) or more.")
            }
        }
    }
}
