extension Archive {
    /// A link from one part of a Word or Excel file to another.
    package struct Relationship {
        package let id: String
        /// The last step of its type, such as `styles`.
        package let kind: String
        package let part: String
    }

    /// The part that holds the document or the workbook itself.
    package func mainPart(usually usual: String) throws -> String {
        try relationships(of: "").first { $0.kind == "officeDocument" }?.part ?? usual
    }

    package func relationships(of part: String) throws -> [Relationship] {
        let steps = part.split(separator: "/")
        let folder = steps.dropLast().map { $0 + "/" }.joined()
        var found: [Relationship] = []
        try read("\(folder)_rels/\(steps.last ?? "").rels", isRequired: false) { event in
            guard case .start("Relationship", let attributes) = event, let target = attributes["Target"] else { return }
            found.append(
                Relationship(
                    id: attributes["Id"] ?? "", kind: String(attributes["Type"]?.split(separator: "/").last ?? ""),
                    part: target.hasPrefix("/") ? String(target.dropFirst()) : folder + target))
        }
        return found
    }
}
