import CXML

/// Streams XML through libxml2. Names are given without their namespaces.
package enum XMLReader {
    package enum Event {
        case start(String, Attributes)
        case text(String)
        case end(String)
    }

    /// The attributes of an element, valid while its start is being handled.
    package struct Attributes {
        fileprivate let reader: OpaquePointer

        package subscript(name: String) -> String? {
            defer { xmlTextReaderMoveToElement(reader) }
            while xmlTextReaderMoveToNextAttribute(reader) == 1 {
                if text(xmlTextReaderConstLocalName(reader)) == name { return text(xmlTextReaderConstValue(reader)) }
            }
            return nil
        }
    }

    private static let initialization: Void = xmlInitParser()

    /// Returns whether the XML is well-formed. One that declares a document type is not, as its entities may be endless.
    static func read(_ bytes: [UInt8], _ handle: (Event) throws -> Void) throws -> Bool {
        initialization
        let options = XML_PARSE_NONET.rawValue | XML_PARSE_NOERROR.rawValue | XML_PARSE_NOWARNING.rawValue
        return try bytes.withUnsafeBytes { bytes in
            let start = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
            guard let reader = xmlReaderForMemory(start, Int32(bytes.count), nil, nil, Int32(options)) else {
                return false
            }
            defer { xmlFreeTextReader(reader) }
            while case let status = xmlTextReaderRead(reader), status != 0 {
                guard status == 1 else { return false }
                switch xmlReaderTypes(UInt32(clamping: xmlTextReaderNodeType(reader))) {
                case XML_READER_TYPE_ELEMENT:
                    let name = text(xmlTextReaderConstLocalName(reader))
                    try handle(.start(name, Attributes(reader: reader)))
                    if xmlTextReaderIsEmptyElement(reader) == 1 { try handle(.end(name)) }
                case XML_READER_TYPE_END_ELEMENT:
                    try Task.checkCancellation()
                    try handle(.end(text(xmlTextReaderConstLocalName(reader))))
                case XML_READER_TYPE_TEXT, XML_READER_TYPE_CDATA, XML_READER_TYPE_WHITESPACE,
                    XML_READER_TYPE_SIGNIFICANT_WHITESPACE:
                    try handle(.text(text(xmlTextReaderConstValue(reader))))
                case XML_READER_TYPE_DOCUMENT_TYPE: return false
                default: break
                }
            }
            return true
        }
    }

    private static func text(_ pointer: UnsafePointer<xmlChar>?) -> String { pointer.map { String(cString: $0) } ?? "" }
}
