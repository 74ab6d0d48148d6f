package import Foundation
package import TenonSupport

/// The chats that were saved without being given a file.
package struct ChatStore: Sendable {
    private let folder: URL

    package init(home: Home) { folder = home.data.appending(path: "sessions") }

    /// Their files, with when each was last used, the latest first.
    package var all: [(url: URL, date: Date)] {
        folder.children.filter { $0.pathExtension == "json" }.map { url in
            let dates = [url, url.appendingPathExtension("journal")].compactMap {
                (try? FileManager.default.attributesOfItem(atPath: $0.path))?[.modificationDate] as? Date
            }
            return (url, dates.max() ?? .distantPast)
        }
        .sorted { $0.date > $1.date }
    }

    /// A file for a new chat, named for the day.
    package func newURL() throws -> URL {
        try File.createFolder(folder, permissions: 0o700)
        let day = Date.now.formatted(Date.ISO8601FormatStyle(timeZone: .current).year().month().day())
        return folder.appending(path: "\(day)-\(UUID().uuidString.prefix(6).lowercased()).json")
    }
}
