import PluginSQL
import TenonSDK

extension Database {
    /// The host quotes an output of up to this many characters in the plugin's instructions.
    private static let longestList: Int = 2_000

    /// Opens the database that the user configured.
    convenience init() throws { try self.init(reading: PluginHost.setting("path") ?? "") }

    /// A database may be of any size, so only the start of a table is looked at.
    func card(of table: String) throws -> Card? { try Card(of: table, in: self, rowLimit: 20_000) }

    /// Every table's card, with its rows if there is room for those, or `nil` if they are too long even without.
    func allCards() throws -> String? {
        var (whole, brief): ([String], [String]) = ([], [])
        for table in try tableNames() {
            let card = isView(table) ? nil : try? card(of: table)
            whole.append(card?.text ?? outline(of: table))
            brief.append(card?.summary.joined(separator: "\n") ?? outline(of: table))
            guard brief.joined(separator: "\n").count <= Self.longestList else { return nil }
        }
        return [whole, brief].map { $0.joined(separator: "\n") }.first { $0.count <= Self.longestList }
    }

    /// A view may take any time to run, so it gets no card unless one is asked for.
    func isView(_ name: String) -> Bool {
        (try? rows("SELECT 1 FROM sqlite_master WHERE type = 'view' AND name = ?", .text(name)))?.isEmpty == false
    }
}
