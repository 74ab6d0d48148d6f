package import Foundation
import TenonHTTP
import TenonSession

extension AgentDefinition {
    private static let formatVersion: Int = 1
    private static let maximumTeamSize: Int = 32
    private static let keys: [String] = [
        "version", "name", "description", "model", "endpoint", "plugins", "mcpServers", "mode", "temperature",
        "maxTokens", "reasoning", "guards", "history", "skills", "handOver", "consult", "examples",
    ]

    /// Reads an agent's file, and then those of all the agents that it leads to.
    package static func team(startingAt url: URL) async throws -> [AgentDefinition] {
        var team: [AgentDefinition] = [try AgentDefinition(reading: url.resolvingSymlinksInPath())]
        var pending = team[0].recipients + team[0].consultants
        while let reference = pending.popLast() {
            guard !team.contains(where: { $0.url == reference.url }) else { continue }
            guard team.count < maximumTeamSize else {
                throw reference.place.fault(
                    "At most \(maximumTeamSize) agents can work together.", code: .limitExceeded)
            }
            let agent = try await Optional(reference.place).blamed { try AgentDefinition(reading: reference.url) }
            if let twin = team.first(where: { $0.name == agent.name }) {
                throw reference.place.fault(
                    "This agent is named '\(agent.name)', as is \(twin.url?.path ?? ""). Give one another 'name'.")
            }
            team.append(agent)
            pending += agent.recipients + agent.consultants
        }
        return team
    }

    private init(reading url: URL) throws {
        let file = try MarkdownFile(url, keys: Self.keys)
        let header = file.header
        if let version = header["version"], try version.number(in: 1...Int.max) > Self.formatVersion {
            throw version.fault("is newer than \(Self.formatVersion), the last that this release reads. Update Tenon.")
        }
        self.init()
        self.url = url
        name =
            (try header["name"]?.string()
            ?? url.deletingPathExtension().lastPathComponent.replacing(/\.(agent|chatmode)$/, with: "")).asToolName
        description = try header["description"]?.string() ?? ""
        instructions = file.body
        guard !ForeignAgent.recognizes(header, at: url) else {
            try ForeignAgent.apply(header, to: &self)
            return
        }
        try header.allow(keys: Self.keys)
        model = try Model(header)
        sources =
            try (header["plugins"]?.items.map(ToolSource.init(plugin:)) ?? [])
            + (header["mcpServers"].map(ToolSource.servers) ?? [])
        options = try GenerationOptions(
            temperature: header["temperature"]?.number(in: 0...10),
            maximumResponseTokens: header["maxTokens"]?.number(in: 1...1_000_000),
            toolCallingMode: header["mode"]?.choice([
                "allowed": .allowed, "disallowed": .disallowed, "required": .required,
            ]))
        reasoningLevel = try header["reasoning"]?.choice(["light": .light, "moderate": .moderate, "deep": .deep])
        try header["guards"].map { try guards.update(from: $0) }
        history = try header["history"].map(History.init) ?? History()
        for node in header["skills"]?.items ?? [] { skills += try SkillDefinition.all(at: node, notices: &notices) }
        examples = try header["examples"]?.items.map(Example.init) ?? []
        recipients = try header["handOver"]?.items.map(Reference.init) ?? []
        consultants = try header["consult"]?.items.map(Reference.init) ?? []
    }
}

extension AgentDefinition.Model {
    fileprivate init(_ header: YAMLNode) throws {
        self.init(name: try header["model"]?.string())
        if let address = header["endpoint"] {
            guard let url = URL(endpoint: try address.string())
            else {
                throw address.fault("must be an address that starts with http:// or https://.")
            }
            guard name != nil else { throw address.fault("needs 'model' too, as the server names it.") }
            endpoint = url
        } else if let name, case let file = header.place.resolve(name), name.hasPrefix(".") || file.exists {
            self.name = file.path
        }
    }
}

extension AgentDefinition.History {
    fileprivate init(_ node: YAMLNode) throws {
        try node.allow(keys: ["entries", "tokens", "summarizeAfter", "dropToolCalls"])
        try self.init(
            entries: node["entries"]?.number(in: 1...1_000_000), tokens: node["tokens"]?.number(in: 1...100_000_000),
            summaryThreshold: node["summarizeAfter"]?.number(in: 1...1_000_000),
            dropsToolCalls: node["dropToolCalls"]?.bool() ?? false)
    }
}

extension AgentDefinition.Reference {
    fileprivate init(_ node: YAMLNode) throws {
        self.init(url: try node.url().resolvingSymlinksInPath(), place: node.place)
    }
}

extension LoopGuards {
    fileprivate mutating func update(from node: YAMLNode) throws {
        let counts: KeyValuePairs<String, WritableKeyPath<LoopGuards, Int>> = [
            "rounds": \.maximumRounds, "repeats": \.maximumRepeats, "failures": \.maximumConsecutiveFailures,
            "tokens": \.tokenBudget, "outputLength": \.maximumOutputLength, "objections": \.maximumObjections,
        ]
        try node.allow(keys: counts.map(\.key) + ["deadline"])
        for (key, path) in counts {
            self[keyPath: path] = try node[key]?.number(in: 1...100_000_000) ?? self[keyPath: path]
        }
        deadline = try node["deadline"].map { .seconds(try $0.number(in: 0.001...1_000_000)) } ?? deadline
    }
}

extension String {
    /// An agent's name becomes part of a tool's, where models and servers expect few kinds of character.
    fileprivate var asToolName: String {
        let plain = folding(options: .diacriticInsensitive, locale: nil)
        return String(plain.prefix(48).map { $0.isASCII && ($0.isLetter || $0.isNumber) ? $0 : "_" })
    }
}
