package import Foundation

/// Places in and around the checkout that tests need.
package enum Repository {
    package static let root: URL = URL(filePath: #filePath).appending(path: "../../../..").standardized

    /// The folder that holds the built command and plugins, beside the test binary.
    package static let products: URL =
        URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()

    /// Other people's data and templates, which are kept beside the checkout and may be absent.
    package static let shared: URL = root.deletingLastPathComponent().appending(path: "shared")

    package static var hasSharedData: Bool {
        FileManager.default.fileExists(atPath: shared.appending(path: "data").path)
    }

    /// A file in the `Fixtures` folder beside the calling test.
    package static func fixture(_ name: String, beside file: String = #filePath) -> URL {
        URL(filePath: file).deletingLastPathComponent().appending(path: "Fixtures/\(name)")
    }
}
