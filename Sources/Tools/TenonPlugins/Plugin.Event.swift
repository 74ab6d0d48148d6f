import CTenon

extension Plugin {
    /// Something that a plugin reported beside its results. Secrets have been removed from it.
    public struct Event: Sendable {
        /// What an event is about.
        public struct Kind: Hashable, Sendable, CustomStringConvertible {
            /// The kind's name.
            public let description: String

            /// A log message for the plugin's author.
            public static let debug = Self(description: "debug")
            /// An ordinary log message.
            public static let info = Self(description: "info")
            /// A log message about something that the user may want to fix.
            public static let warning = Self(description: "warning")
            /// A log message about something that went wrong.
            public static let error = Self(description: "error")
            /// A report of how far a call has come.
            public static let progress = Self(description: "progress")
            /// A line that a worker wrote to its standard output or error.
            public static let printed = Self(description: "printed")
            /// A breach of the plugin contract that the host survived, such as completing a call twice.
            public static let fault = Self(description: "fault")
            package static let denied = Self(description: "denied")
        }

        /// The plugin that the event came from.
        public let plugin: String
        /// What the event is about.
        public let kind: Kind
        /// The plugin's words.
        public let message: String
        /// How far the call has come, from 0 to 1, if this is progress and the plugin knows.
        public let fraction: Double?

        package init(plugin: String, kind: Kind, message: String, fraction: Double? = nil) {
            self.plugin = plugin
            self.kind = kind
            self.message = message
            self.fraction = fraction
        }
    }
}

/// Also receives the progress of the calls that the current task makes.
///
/// The closure is wrapped because Swift 6.3.1 miscompiles a task-local value of optional function type under `-O`.
package struct ProgressObserver: Sendable {
    @TaskLocal package static var current: ProgressObserver?

    package let report: @Sendable (Plugin.Event) -> Void

    package init(_ report: @escaping @Sendable (Plugin.Event) -> Void) { self.report = report }
}

extension Plugin.Event.Kind {
    init(level: Int32) {
        self =
            switch Int(level) {
            case ...TENON_LOG_DEBUG: .debug
            case TENON_LOG_INFO: .info
            case TENON_LOG_WARNING: .warning
            default: .error
            }
    }
}
