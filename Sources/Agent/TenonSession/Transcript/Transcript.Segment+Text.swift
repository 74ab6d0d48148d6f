package import TenonSDK

extension [Transcript.Segment] {
    package init(text: String) { self = [.text(Transcript.TextSegment(content: text))] }

    /// Neighbouring texts become one segment, with a line for each.
    package init(_ parts: [MessagePart]) {
        self = []
        for part in parts {
            switch (part, last) {
            case (.text(let text), .text(var segment)):
                segment.content += "\n" + text
                self[count - 1] = .text(segment)
            case (.text(let text), _):
                append(.text(.init(content: text)))
            case (.structure(let content, let typeName), _):
                append(.structure(.init(schemaName: typeName, content: content)))
            case (.image(let url, let label), _):
                append(.attachment(.init(content: .image(.init(url: url)), label: label)))
            }
        }
    }

    /// What a model reads. Texts run on from each other; anything else stands on a line of its own.
    package var text: String {
        enumerated().map { offset, segment in
            offset == 0 || (segment.isText && self[offset - 1].isText) ? segment.description : "\n\(segment)"
        }
        .joined()
    }

    package var images: [Transcript.ImageAttachment] {
        compactMap {
            if case .attachment(let segment) = $0, case .image(let image) = segment.content { image } else { nil }
        }
    }
}

extension Transcript.Segment {
    fileprivate var isText: Bool { if case .text = self { true } else { false } }
}
