import CYAML
import TenonSupport

/// Builds a tree from libyaml's events. Aliases are refused, since a few of them can stand for a vast document.
struct YAMLParser: ~Copyable {
    private enum Event {
        case scalar(String, isPlain: Bool)
        case sequenceStart, mappingStart, end, alias
    }

    private static let maximumDepth: Int = 16

    private let parser: UnsafeMutablePointer<yaml_parser_t> = .allocate(capacity: 1)
    private let input: UnsafeMutableBufferPointer<UInt8>
    private let path: String
    /// The line of the file on which the text starts.
    private let firstLine: Int

    init(_ text: some StringProtocol, path: String, firstLine: Int) {
        self.path = path
        self.firstLine = firstLine
        input = .allocate(capacity: text.utf8.count + 1)
        _ = input.initialize(fromContentsOf: Array(text.utf8) + [UInt8(ascii: "\n")])
        yaml_parser_initialize(parser)
        yaml_parser_set_input_string(parser, input.baseAddress, input.count)
    }

    deinit {
        yaml_parser_delete(parser)
        parser.deallocate()
        input.deallocate()
    }

    /// The document, which is null if the text is blank.
    consuming func document() throws(TenonError) -> YAMLNode {
        let empty = YAMLNode(value: .null, place: Place(path: path, line: firstLine), key: nil)
        let root = try node(key: nil, depth: 0) ?? empty
        if let extra = try node(key: nil, depth: 0) { throw extra.place.fault("There may be only one header.") }
        return root
    }

    /// The next value, or `nil` at the end of a collection.
    private func node(key: String?, depth: Int) throws(TenonError) -> YAMLNode? {
        let (event, place): (Event, Place) = try next()
        guard depth <= Self.maximumDepth else {
            throw place.fault("The header nests more than \(Self.maximumDepth) levels deep. Flatten it.")
        }
        switch event {
        case .end:
            return nil
        case .alias:
            throw place.fault("Aliases are not supported. Write the value out, or put quotes around text with a '*'.")
        case .scalar(let text, let isPlain):
            let isNull = isPlain && ["", "~", "null"].contains(text)
            return YAMLNode(value: isNull ? .null : .text(text), place: place, key: key)
        case .sequenceStart:
            var items: [YAMLNode] = []
            while let item = try node(key: key, depth: depth + 1) { items.append(item) }
            return YAMLNode(value: .list(items), place: place, key: key)
        case .mappingStart:
            return YAMLNode(value: .table(try members(depth: depth + 1)), place: place, key: key)
        }
    }

    private func members(depth: Int) throws(TenonError) -> [YAMLNode] {
        var members: [YAMLNode] = []
        var keys: Set<String> = []
        while let name = try node(key: nil, depth: depth) {
            guard case .text(let key) = name.value, let member = try node(key: key, depth: depth) else {
                throw name.place.fault("A key must be text.")
            }
            guard keys.insert(key).inserted else { throw name.place.fault("'\(key)' is given twice. Remove one.") }
            members.append(YAMLNode(value: member.value, place: name.place, key: key))
        }
        return members
    }

    private func next() throws(TenonError) -> (Event, Place) {
        var event = yaml_event_t()
        guard yaml_parser_parse(parser, &event) == 1 else {
            let problem = parser.pointee.problem.map { String(cString: $0) } ?? "out of memory"
            throw Place(path: path, line: firstLine + parser.pointee.problem_mark.line).fault(
                "The header is not valid YAML: \(problem). Indent with spaces, and put quotes around text with a ':'.")
        }
        defer { yaml_event_delete(&event) }
        let place = Place(path: path, line: firstLine + event.start_mark.line)
        switch event.type {
        case YAML_SCALAR_EVENT:
            let bytes = UnsafeBufferPointer(start: event.data.scalar.value, count: event.data.scalar.length)
            let isPlain = event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE
            return (.scalar(String(decoding: bytes, as: UTF8.self), isPlain: isPlain), place)
        case YAML_SEQUENCE_START_EVENT: return (.sequenceStart, place)
        case YAML_MAPPING_START_EVENT: return (.mappingStart, place)
        case YAML_ALIAS_EVENT: return (.alias, place)
        case YAML_STREAM_START_EVENT, YAML_DOCUMENT_START_EVENT, YAML_DOCUMENT_END_EVENT: return try next()
        default: return (.end, place)
        }
    }
}
