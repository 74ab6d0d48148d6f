import TenonPlugins

extension PluginHarness {
    /// One question that the harness asks of a plugin.
    public struct Check: Hashable, CaseIterable, Sendable, CustomStringConvertible {
        /// Does it load, open a session and close it?
        public static let abi = Self("abi", ABICheck())
        /// Is its manifest the same on every load, and free of slips that a host would pass over?
        public static let manifest = Self("manifest", ManifestCheck())
        /// Can a model understand and satisfy each schema, and what does it cost in the prompt?
        public static let lint = Self("lint", LintCheck())
        /// Do the examples in its manifest give what they say?
        public static let examples = Self("examples", ExamplesCheck())
        /// Do the calls in its case files give what they say?
        public static let cases = Self("cases", CasesCheck())
        /// Does each call complete exactly once, with well-formed output?
        public static let completion = Self("completion", CompletionCheck())
        /// Does it survive valid arguments of every kind, and does each tool ever succeed?
        public static let arguments = Self("arguments", ArgumentsCheck())
        /// Does a cancelled call end, and leave the plugin working?
        public static let cancellation = Self("cancellation", CancellationCheck())
        /// Do overlapping calls give, and leave, what they do one at a time?
        public static let concurrency = Self("concurrency", ConcurrencyCheck())
        /// Does a tool that is not marked as changing things write nothing?
        public static let effects = Self("effects", EffectsCheck(work: .call))
        /// Does its lookup change nothing?
        public static let lookup = Self("lookup", EffectsCheck(work: .lookup))
        /// Does a preview change nothing?
        public static let previews = Self("previews", EffectsCheck(work: .preview))
        /// Does an undo restore what was there, bear repeating, and spare later work?
        public static let undo = Self("undo", UndoCheck())
        /// Can a model make the calls of its worked examples, and does it survive them?
        public static let guidance = Self("guidance", GuidanceCheck())
        /// Does ``PluginHarness/model`` make the calls, and give the answers, that the case files expect?
        public static let prompts = Self("prompts", PromptsCheck())
        /// Does a new session start with none of another's state?
        public static let sessions = Self("sessions", SessionsCheck())
        /// Do memory and open files stay level over many calls?
        public static let memory = Self("memory", MemoryCheck())
        /// Does it reach only for what it declares?
        public static let access = Self("access", AccessCheck())

        /// Every check, in the order that they run.
        public static let allCases: [Self] = [
            abi, manifest, lint, examples, cases, completion, arguments, cancellation, concurrency, effects, lookup,
            previews, undo, guidance, sessions, memory, access, prompts,
        ]

        /// The name that reports and `tenon test --check` use.
        public let name: String
        private let inspection: any Inspection

        private init(_ name: String, _ inspection: some Inspection) {
            self.name = name
            self.inspection = inspection
        }

        /// The name.
        public var description: String { name }

        /// Compares names.
        public static func == (left: Self, right: Self) -> Bool { left.name == right.name }

        /// Hashes the name.
        public func hash(into hasher: inout Hasher) { hasher.combine(name) }

        func steps(for subject: Subject, unless obstacle: String?) -> [Step] {
            guard let reason = obstacle ?? inspection.reasonToSkip(subject) else { return inspection.steps(subject) }
            return [Step { Outcome(.skipped, reason) }]
        }
    }
}
