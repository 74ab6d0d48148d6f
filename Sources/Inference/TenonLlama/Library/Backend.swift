#if Llama
    import CLlama
    import Synchronization

    /// What libllama sets up once for the whole process.
    struct Backend {
        static let shared = Backend()

        /// The library reports causes only in its log, which is otherwise dropped.
        private static let errors = Mutex<[String]>([])

        let hasGPU: Bool

        /// Saved state is only good for the same version of the library on the same kind of device.
        var stateFormat: String {
            "\(String(cString: ggml_version()))-\(LLAMA_STATE_SEQ_VERSION)-\(hasGPU ? "gpu" : "cpu")"
        }

        private init() {
            llama_log_set(
                { level, text, _ in
                    guard level == GGML_LOG_LEVEL_ERROR, let text else { return }
                    Backend.errors.withLock { if $0.count < 3 { $0.append(String(cString: text)) } }
                }, nil)
            // Some builds keep each device's code in a library of its own.
            if ggml_backend_dev_count() == 0 { ggml_backend_load_all() }
            llama_backend_init()
            hasGPU =
                llama_supports_gpu_offload()
                && (0..<ggml_backend_dev_count()).contains { index in
                    let type = ggml_backend_dev_type(ggml_backend_dev_get(index))
                    return type == GGML_BACKEND_DEVICE_TYPE_GPU || type == GGML_BACKEND_DEVICE_TYPE_IGPU
                }
        }

        /// Makes a call into the library, and returns with its result the errors that were logged meanwhile.
        func calling<Value>(_ call: () -> Value) -> (result: Value, cause: String) {
            Self.errors.withLock { $0 = [] }
            let result = call()
            let lines: [String] = Self.errors.withLock { $0.map { String($0.prefix(300).filter { !$0.isNewline }) } }
            return (result, lines.isEmpty ? "it gave no reason" : lines.joined(separator: "; "))
        }
    }
#endif
