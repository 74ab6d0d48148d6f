public import Observation
import Synchronization

/// Which skills are active. Keep one for each session, outside the profile's body.
public final class SkillActivations: Sendable, Observable {
    private let names = Mutex<Set<String>>([])
    private let registrar = ObservationRegistrar()

    /// Starts with no skill active.
    public init() {}

    /// The active skills, in alphabetical order.
    public var activeSkillNames: [String] {
        registrar.access(self, keyPath: \.activeSkillNames)
        return names.withLock { $0.sorted() }
    }

    /// Whether a skill is active.
    public func isActive(_ name: String) -> Bool { activeSkillNames.contains(name) }

    /// Activates a skill.
    public func activate(_ name: String) { change { $0.insert(name) } }

    /// Deactivates a skill.
    public func deactivate(_ name: String) { change { $0.remove(name) } }

    private func change(_ edit: (inout Set<String>) -> Void) {
        registrar.withMutation(of: self, keyPath: \.activeSkillNames) { names.withLock { edit(&$0) } }
    }
}
