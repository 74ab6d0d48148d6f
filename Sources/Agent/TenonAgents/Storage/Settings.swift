import Foundation
import TenonHTTP
import TenonJSON
package import TenonSupport

/// The user's defaults, from settings.json in Tenon's home.
package struct Settings: Sendable {
    private static let formatVersion: Int = 1

    /// The model for when no flag, agent or environment variable names one.
    package private(set) var model = AgentDefinition.Model()

    package init(home: Home) throws {
        let url = home.data.appending(path: "settings.json")
        guard url.exists else { return }
        let document = JSONReader(try TextFile(url).settings(), source: url.path)
        guard try document["version"]?.integer() ?? 1 <= Self.formatVersion else {
            throw document.fault("was written for a later release. Update Tenon.")
        }
        try document.allow(keys: "version", "model", "endpoint")
        model.name = try document["model"]?.string()
        guard model.name != "" else { throw document.fault("has an empty 'model'. Name one, or remove the key.") }
        guard let address = document["endpoint"] else { return }
        guard let endpoint = URL(endpoint: try address.string()) else {
            throw address.fault("must be an address that starts with http:// or https://.")
        }
        guard model.name != nil else { throw address.fault("needs 'model' too, as the server names it.") }
        model.endpoint = endpoint
    }
}
