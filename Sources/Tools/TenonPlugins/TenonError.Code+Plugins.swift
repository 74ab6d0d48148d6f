import TenonProjects
public import TenonSupport

extension TenonError.Code {
    /// No plugin has the given name or path.
    public static let pluginNotFound = Self(rawValue: "plugin_not_found")
    /// A file is no plugin, is for another ABI version, or failed to build, load or start.
    public static let invalidPlugin: Self = invalidProject
    /// A plugin needs a permission or a secret that it was not granted.
    public static let permissionNeeded = Self(rawValue: "permission_needed")
    /// The kernel cannot enforce the sandbox.
    public static let sandboxUnavailable = Self(rawValue: "sandbox_unavailable")
    /// A plugin has no tool of the given name.
    public static let toolNotFound = Self(rawValue: "tool_not_found")

}
