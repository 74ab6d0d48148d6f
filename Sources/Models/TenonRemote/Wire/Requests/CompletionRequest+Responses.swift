package import TenonJSON
import TenonSession

extension CompletionRequest {
    /// Reads a request to `/v1/responses`, which may go on from a response in the store.
    package init(response body: JSON, store: ResponseStore) throws {
        let members = RequestMembers(body)
        try self.init(common: members)
        var history = ClientHistory()
        var items: [JSON] = []
        func add(_ item: JSONReader) throws {
            try history.add(item: item)
            items.append(item.json)
        }
        try members.read("instructions") { history.instructions = [try $0.string()] }
        try members.read("previous_response_id") { field in
            let earlier = try store.conversation(endingWith: field.string())
            try JSONReader(.array(earlier), source: "The stored conversation").elements().forEach(add)
        }
        try members.read("input") { input in
            let written = input.json.string == nil ? try input.elements() : [input]
            for item in written { try add(Self.resolve(item, in: store)) }
        }
        try RequestMembers.blaming("input") {
            guard !history.isEmpty else { throw members.root.fault("needs an 'input' that is not empty.") }
        }
        transcript = history.transcript
        try readTools(members)
        try members.read("text") { text in
            try text.refuseMembers(besides: "format")
            schema = try text["format"].flatMap(Self.schema)
        }
        try readReasoning(members)
        try members.read("include") { list in
            // The rest are extras of items that Tenon never writes, or hides nothing in.
            for extra in try list.elements() where extra.json == "message.output_text.logprobs" {
                throw extra.fault("asks for logprobs, which Tenon does not support. Leave it out.")
            }
        }
        // Nothing is ever dropped to make room, so a conversation that is too long is an error either way.
        try members.read("truncation") { _ = try $0.string() }
        var isStored = true
        try members.read("store") { isStored = try $0.bool() }
        try members.refuseTheRest()
        spelling = .response(
            .init(echo: Self.echo(of: members.root, isStored: isStored), input: items, store: isStored ? store : nil))
    }

    /// An item in full, where the client gave only a text or a stored item's id.
    private static func resolve(_ item: JSONReader, in store: ResponseStore) throws -> JSONReader {
        if item.json.string != nil { return JSONReader(["role": "user", "content": item.json], source: "The input") }
        guard (item["type"]?.json ?? "item_reference") == "item_reference", item["role"] == nil, let id = item["id"]
        else { return item }
        guard let stored = store.item(id: try id.string()) else {
            throw id.fault("names no item that is still stored. Send the item itself.")
        }
        return JSONReader(stored, source: "A stored item")
    }

    /// The request's settings, which a response repeats.
    private static func echo(of root: JSONReader, isStored: Bool) -> JSON.Object {
        var echo: JSON.Object = [
            "instructions": .null, "max_output_tokens": .null, "metadata": [:], "parallel_tool_calls": true,
            "previous_response_id": .null, "reasoning": .null, "temperature": .null,
            "text": ["format": ["type": "text"]], "tool_choice": "auto", "top_p": .null, "user": .null,
        ]
        for name in echo.keys { echo[name] = root[name]?.json ?? echo[name] }
        echo["tools"] = .array((root["tools"]?.json.array ?? []).filter { $0["type"] == "function" })
        echo["store"] = .bool(isStored)
        echo["truncation"] = "disabled"
        return echo
    }
}
