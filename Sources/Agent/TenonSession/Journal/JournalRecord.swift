import TenonJSON
import TenonSDK
import TenonSupport

/// One thing that happened in a turn. A ``Journal`` stores it in its `Codable` form.
public struct JournalRecord: Sendable {
    /// What happened. A call is known by its position among all of the turn's calls, since servers reuse identifiers.
    enum Event: Sendable {
        case began(Transcript.Prompt, properties: JSON.Object)
        /// What the model wrote in a step.
        case added([Transcript.Entry])
        case previewed(call: Int, ToolPreview)
        case paused(call: Int)
        case approved(call: Int)
        /// It is recorded again when a call that only consults comes to change something.
        case started(call: Int, changesState: Bool)
        /// How a change stands now. Its undo records come one by one.
        case changed(ToolChange)
        case keptUndo(change: String, JSON)
        case finished(call: Int, Transcript.ToolOutput, properties: JSON.Object)
        case answered([Transcript.Entry], properties: JSON.Object)
    }

    /// Version 2 added previews, changes and undo records.
    private static let formatVersion: Int = 2

    /// The identifier of the turn's prompt.
    let turn: String
    let event: Event
}

extension JournalRecord: Codable {
    /// Reads a record that this or an earlier release wrote.
    public init(from decoder: any Decoder) throws {
        try self.init(reading: JSONReader(JSON(from: decoder), source: "The journal's record"))
    }

    /// Writes the record in its versioned form.
    public func encode(to encoder: any Encoder) throws { try json.encode(to: encoder) }

    init(reading record: JSONReader) throws {
        let version: Int = try record.required("version").integer()
        guard version <= Self.formatVersion else {
            throw record.fault(
                "has format version \(version), and this release reads up to \(Self.formatVersion). Update Tenon.")
        }
        let entries = try record.list("entries").map(Transcript.Entry.init(reading:))
        let properties = try record["properties"]?.object() ?? [:]
        func call() throws -> Int { try record.required("call").integer() }
        func preview() throws -> ToolPreview {
            guard let preview = ToolPreview(json: try record.required("details").json) else {
                throw record.fault("has a preview with no text.")
            }
            return preview
        }

        turn = try record.required("turn").string()
        event =
            switch (try record.required("event").string(), entries.first) {
            case ("began", .prompt(let prompt)): .began(prompt, properties: properties)
            case ("added", _): .added(entries)
            case ("previewed", _): .previewed(call: try call(), try preview())
            case ("changed", _): .changed(try ToolChange(reading: record.required("details")))
            case ("keptUndo", _):
                .keptUndo(
                    change: try record.required("details").required("change").string(),
                    record.json["details"]?["record"] ?? .null)
            case ("paused", _): .paused(call: try call())
            case ("approved", _): .approved(call: try call())
            case ("started", _): .started(call: try call(), changesState: try record.flag("changesState"))
            case ("finished", .toolOutput(let output)): .finished(call: try call(), output, properties: properties)
            case ("answered", _): .answered(entries, properties: properties)
            case (let name, _): throw record.fault("has an unknown or incomplete event, '\(name)'.")
            }
    }

    var json: JSON {
        func members(
            _ name: String, call: Int? = nil, changesState: Bool? = nil, _ entries: [Transcript.Entry] = [],
            _ properties: JSON.Object = [:], details: JSON? = nil
        ) -> JSON {
            [
                "version": JSON(Self.formatVersion), "turn": .string(turn), "event": .string(name),
                "call": call.map { JSON($0) }, "changesState": changesState.map(JSON.bool),
                "entries": entries.isEmpty ? nil : .array(entries.map(\.json)),
                "properties": properties.isEmpty ? nil : .object(properties), "details": details,
            ]
        }
        return switch event {
        case .began(let prompt, let properties): members("began", [.prompt(prompt)], properties)
        case .added(let entries): members("added", entries)
        case .previewed(let call, let preview): members("previewed", call: call, details: preview.json)
        case .changed(let change): members("changed", details: change.json)
        case .keptUndo(let change, let record):
            members("keptUndo", details: ["change": .string(change), "record": record])
        case .paused(let call): members("paused", call: call)
        case .approved(let call): members("approved", call: call)
        case .started(let call, let changesState): members("started", call: call, changesState: changesState)
        case .finished(let call, let output, let properties):
            members("finished", call: call, [.toolOutput(output)], properties)
        case .answered(let entries, let properties): members("answered", entries, properties)
        }
    }
}
