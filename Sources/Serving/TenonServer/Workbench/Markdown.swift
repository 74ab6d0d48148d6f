import CMarkdown
import TenonJSON

/// Markdown as a tree from which the page builds elements. No text in it ever passes through an HTML parser.
enum Markdown {
    /// What is nested more deeply is shown as it was written.
    private static let maximumDepth: Int = 40
    private static let extensions: [String] = {
        cmark_gfm_core_extensions_ensure_registered()
        return ["table", "strikethrough"]
    }()

    /// Each node is a string, or has cmark's name for its `type`, its `children`, and whatever its type needs.
    static func tree(of text: String) -> JSON {
        guard let parser = cmark_parser_new(CMARK_OPT_DEFAULT) else { return .string(text) }
        defer { cmark_parser_free(parser) }
        for name in extensions { cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(name)) }
        cmark_parser_feed(parser, text, text.utf8.count)
        guard let document = cmark_parser_finish(parser) else { return .string(text) }
        defer { cmark_node_free(document) }
        return tree(of: document, depth: 0) ?? .string(text)
    }

    private static func tree(of node: OpaquePointer, depth: Int) -> JSON? {
        let type = String(cString: cmark_node_get_type_string(node))
        let literal = cmark_node_get_literal(node).map { JSON.string(String(cString: $0)) }
        if type == "text" || type == "html_inline" { return literal }
        guard depth < maximumDepth else { return nil }
        var children = literal.map { [$0] } ?? []
        var next = cmark_node_first_child(node)
        while let child = next {
            guard let subtree = tree(of: child, depth: depth + 1) else { return nil }
            children.append(subtree)
            next = cmark_node_next(child)
        }
        let isOrdered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST
        return [
            "type": .string(type), "children": .array(children),
            "url": cmark_node_get_url(node).map { .string(String(cString: $0)) },
            "start": isOrdered ? JSON(cmark_node_get_list_start(node)) : nil,
        ]
    }
}
