import Foundation
import TenonSession

/// An agent's file that was written for Claude Code or Copilot. Its instructions load, and its header can only narrow.
enum ForeignAgent {
    /// Keys that Tenon's own files never have.
    private static let marks: [String] = [
        "tools", "disallowedTools", "permissionMode", "maxTurns", "color", "hooks", "handoffs", "argument-hint",
        "target", "mcp-servers", "user-invocable",
        "disable-model-invocation", "infer",
    ]
    /// Keys that give an agent something in Tenon's own files, where a key of another tool's must be a mistake.
    private static let ownMarks: [String] = ["plugins", "endpoint", "guards", "history", "handOver", "consult"]
    private static let obeyed: [String] = [
        "name", "description", "tools", "disallowedTools", "permissionMode", "maxTurns",
    ]
    /// These may forbid something in a way that Tenon cannot follow.
    private static let refused: [String] = ["hooks", "permission", "isolation"]

    static func recognizes(_ header: YAMLNode, at url: URL) -> Bool {
        let keys = ((try? header.members()) ?? []).map(\.key)
        let model = (try? header["model"]?.string()) ?? ""
        guard !keys.contains(where: ownMarks.contains) else { return false }
        return keys.contains(where: marks.contains) || ["inherit", "sonnet", "opus", "haiku"].contains(model)
            || (header["model"] != nil && url.path.contains(/\/\.claude\/|\/\.github\/|\.(agent|chatmode)\.md$/)
                && model.contains(/(?i)^$|claude|gpt|gemini/))
    }

    static func apply(_ header: YAMLNode, to agent: inout AgentDefinition) throws {
        if let node = refused.compactMap({ header[$0] }).first {
            throw node.fault(
                "may restrict this agent in a way that Tenon cannot obey. Remove it if the agent may run without it.")
        }
        agent.selection.limits = try ToolLimits(
            allowed: header["tools"].map(names), denied: header["disallowedTools"].map(names) ?? [],
            isReadOnly: header["permissionMode"]?.string() == "plan")
        agent.guards.maximumRounds =
            try header["maxTurns"].map { min(try $0.number(in: 1...1_000_000), agent.guards.maximumRounds) }
            ?? agent.guards.maximumRounds
        let ignored = try header.members().map(\.key).filter { !obeyed.contains($0) }
        agent.notices.append(
            "\(header.place.path) was written for another tool, so it gives no tools or model\(ignored.isEmpty ? "" : ", and Tenon ignores \(ignored.joined(separator: ", "))")."
                + (header["tools"] ?? header["disallowedTools"] == nil
                    ? ""
                    : " Names of that tool's own tools only say whether things may be changed; --exclude removes others.")
        )
    }

    /// A list, or names with commas between them.
    private static func names(in node: YAMLNode) throws -> [String] {
        try node.items.flatMap { try $0.string().split(separator: ",") }.map { $0.trimmingCharacters(in: .whitespaces) }
    }
}

/// What another tool's lists of tools mean for Tenon's, whose names they seldom know.
struct ToolLimits: Sendable {
    var allowed: [String]?
    var denied: [String] = []
    var isReadOnly: Bool = false

    func apply(to tools: [any Tool]) -> [any Tool] {
        func lists(_ names: [String], _ tool: any Tool) -> Bool {
            names.contains { $0 == tool.name || $0.hasSuffix("__\(tool.name)") || $0.hasSuffix("/\(tool.name)") }
        }
        func hasWriter(_ names: some Collection<String>) -> Bool {
            names.contains { $0.contains(/(?i)^(\*$|write|edit|multiedit|bash|shell|execute|runcommands)/) }
        }
        let mayChange = !isReadOnly && !hasWriter(denied)
        return tools.filter { tool in
            guard !lists(denied, tool), mayChange || !tool.changesState else { return false }
            guard let allowed, !lists(allowed, tool) else { return true }
            // A list that names one of these tools means them, and any other says only whether things may be changed.
            return !allowed.isEmpty && !tools.contains { lists(allowed, $0) }
                && (!tool.changesState || hasWriter(allowed.filter { !$0.contains("(") }))
        }
    }
}
