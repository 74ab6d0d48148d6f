import PluginDocuments
import PluginSQL
import TenonSDK

/// Finds the sheet that a table's name stands for.
///
/// The queried file comes first. In the rest of the folder, a whole path comes before a name without its folder.
struct SheetCatalog {
    /// A sheet of some file, or its first if none is named.
    private struct Entry {
        let item: Root.Item
        var sheet: String?

        private var path: String { String(item.name.dropLast(item.suffix.count + 1)) }

        /// The names that include its file's folders. The last one is no other sheet's.
        var fullNames: [String] { [path, item.name].map { [$0, sheet].compactMap(\.self).joined(separator: "/") } }
        var shortNames: [String] { sheet.map { [$0, "\(item.stem)/\($0)"] } ?? [item.stem, item.fileName] }
    }

    let file: SheetFile
    /// Nil if only the one file is of interest.
    let root: Root?
    let encoding: String?

    var ownTableNames: [String] { file.sheetNames.map { file.tableName(of: $0).asSQLName } }

    /// A name for each sheet in the folder, the queried file's first.
    func tableNames() throws -> [String] {
        let entries = try entries().filter {
            $0.item.name != file.item.name && ($0.sheet != nil || $0.item.isDelimited)
        }
        let counts = Dictionary(grouping: ownTableNames + entries.map { $0.shortNames[0].asTableName }, by: \.self)
        return ownTableNames
            + entries.map { entry in
                let short = entry.shortNames[0].asTableName
                return (counts[short]?.count == 1 ? short : entry.fullNames[0].asTableName).asSQLName
            }
    }

    func sheet(named name: String) throws -> (sheet: Sheet, notes: [String])? {
        func isMeant(_ candidate: String) -> Bool { candidate.asTableName == name.asTableName }
        let own = Entry(item: file.item)
        if name.lowercased() != "csv",
            let sheet = file.sheetNames.first(where: { $0 == name }) ?? file.sheetNames.first(where: isMeant)
        {
            return try read(sheet, of: file, as: name)
        }
        if name.lowercased() == "csv" || (own.fullNames + own.shortNames).contains(where: isMeant) {
            return try read(nil, of: file, as: name)
        }
        let entries = try entries()
        let tiers = [
            entries.filter { $0.fullNames.last == name }, entries.filter { $0.fullNames.contains(where: isMeant) },
            entries.filter { $0.shortNames.contains(where: isMeant) },
        ]
        guard let found = tiers.first(where: { !$0.isEmpty }) else { return nil }
        // A workbook's only sheet is often named as the file is.
        let distinct = found.filter { entry in
            entry.sheet != nil || !found.contains { $0.sheet != nil && $0.item.name == entry.item.name }
        }
        guard distinct.count == 1 else {
            let names = distinct.prefix(10).compactMap { $0.fullNames.last?.asSQLName }.joined(separator: " or ")
            throw ToolFailure("Several sheets are called \(name). Write \(names).")
        }
        let item = distinct[0].item
        let bytes = try item.bytes()
        let other =
            try (try? SheetFile(item, bytes: bytes, encoding: nil)) ?? SheetFile(item, bytes: bytes, encoding: encoding)
        return try read(distinct[0].sheet, of: other, as: name)
    }

    private func read(_ wanted: String?, of file: SheetFile, as name: String) throws -> (sheet: Sheet, notes: [String])
    {
        for candidate in wanted.map({ [$0] }) ?? file.sheetNames {
            let grid = try file.grid(of: candidate)
            guard wanted != nil || !grid.rows.isEmpty else { continue }
            let isTable =
                file.item.isDelimited || grid.separator == nil || grid.rows.count { $0.width > 1 } * 2 > grid.rows.count
            guard isTable else { throw SheetFile.refusal(of: file.item) }
            let others = file.sheetNames.filter { $0 != candidate }.map { file.tableName(of: $0).asSQLName }
            let note =
                "[\(name) is the sheet \(candidate). The other sheets are the tables \(others.joined(separator: ", ")).]"
            return (try Sheet(grid), wanted == nil && !others.isEmpty ? [note] : [])
        }
        throw ToolFailure("\(file.item.name) is empty.")
    }

    /// A workbook that cannot be opened is there by its file's name, and says what is wrong when it is asked for.
    private func entries() throws -> [Entry] {
        try root.map { Array(try $0.files()) }?.flatMap { item -> [Entry] in
            guard Format(extension: item.suffix) == .workbook else {
                return item.isDelimited ? [Entry(item: item)] : []
            }
            let sheets = (try? Workbook(item.bytes(), name: item.name))?.sheetNames ?? []
            return [Entry(item: item)] + sheets.map { Entry(item: item, sheet: $0) }
        } ?? []
    }
}
