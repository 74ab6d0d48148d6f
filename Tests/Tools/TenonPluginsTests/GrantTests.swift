import Foundation
import PluginTestSupport
import TenonAuthoring
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct GrantTests {
    @Test func aMissingPermissionNamesItsFlag() async throws {
        let scratch = try ScratchFolder()
        try scratch.write("", to: "tide tables/oban.txt")
        let url = try await library(declaring: [
            "config": ["data": [:]], "permissions": ["read": ["{data}"], "network": true],
        ])
        var options = Plugin.Options()
        options.workingDirectory = scratch.url.path
        func complaint() async throws -> String? {
            try await refusal { try await Plugin.load([url.path], options: options) }?.message
        }
        #expect(try await complaint()?.contains(/(?s)--config reaching.data=VALUE.*--allow-net/) == true)
        options.configuration = ["reaching.data": "tide tables"]
        #expect(try await complaint()?.hasSuffix("--allow-read '\(scratch["tide tables"].path)' --allow-net") == true)
        options.permissions = .init(read: ["absent"], network: true)
        #expect(try await complaint()?.contains("absent, which does not exist") == true)
        options.permissions.read = ["."]
        #expect(try await complaint() == nil)
        options.configuration["reaching.dat"] = ""
        #expect(try await complaint()?.contains("'reaching.dat' is not a setting") == true)
    }

    @Test(arguments: bothWays) func aSecretArrivesAndNeverComesBack(isolation: Plugin.Isolation) async throws {
        let url = try await library(declaring: ["secrets": ["TIDE_KEY"]])
        let log = EventLog()
        let key = "spring-tide-42"
        let unnamed = try await refusal { try await load(url, isolation) { $0.environment["TIDE_KEY"] = key } }
        #expect(unnamed?.message.hasSuffix("--secret TIDE_KEY") == true)
        let unset = try await refusal { try await load(url, isolation) { $0.secrets = ["TIDE_KEY"] } }
        #expect(unset?.message.contains("is not set") == true)

        let plugin = try await load(url, isolation, log: log) {
            $0.secrets = ["TIDE_KEY"]
            $0.environment["TIDE_KEY"] = key
        }
        #expect(try await JSON(parsing: plugin.output("leak")) == ["key": "[secret]", "length": JSON(key.count)])
        #expect(try await plugin.failure("leak", ["fails": true]) == #"bad key "[secret]""#)
        await plugin.close()
        #expect(log.all.count == (isolation == .inProcess ? 4 : 6))
        #expect(log.all.allSatisfy { $0.message.hasSuffix("[secret]") })
    }

    @Test func aSecretIsHiddenHoweverThePluginEscapesIt() async throws {
        let plugin = try await load(library(declaring: ["secrets": ["TIDE_KEY"]])) {
            $0.secrets = ["TIDE_KEY"]
            $0.environment["TIDE_KEY"] = #"spring"tide\42"#
        }
        #expect(try await JSON(parsing: plugin.output("leak"))["key"] == "[secret]")
        #expect(try await plugin.failure("leak", ["fails": true]) == #"bad key "[secret]""#)
    }

    @Test func installingRefusesAMisspeltSecret() async throws {
        let home = try ScratchFolder()
        let url = try await library(declaring: ["secrets": ["TIDE_KEY"]])
        var options = Plugin.Options(secrets: ["TIDE_KY"])
        options.environment = ["TENON_HOME": home.url.path]
        let file = try await PluginFile.find(url.path, options: options)
        let error = try await refusal {
            var record = Installation()
            try await record.add(from: options, for: Manifest.read(file, options: options))
        }
        #expect(error?.message.contains("Did you mean 'TIDE_KEY'?") == true)
        #expect(home.names.isEmpty)
    }

    @Test func aRecordOfVersion1StillGrants() async throws {
        let home = try ScratchFolder()
        try home.write(
            TextFile(Repository.fixture("installation-1.record")).text, to: "plugins/tides/installation.record")
        let url = try await library(declaring: [
            "config": ["port": [:]], "secrets": ["TIDE_KEY"], "permissions": ["read": ["/usr/lib"], "network": true],
        ])
        try FileManager.default.copyItem(at: url, to: home["plugins/tides/libtides.so"])
        var options = Plugin.Options()
        options.environment = ["TENON_HOME": home.url.path, "TIDE_KEY": "spring-tide-42"]
        #expect(try await Plugin("tides", options: options).output("setting", ["key": "port"]) == "Oban")

        try home.write(#"{"version": 2}"#, to: "plugins/tides/installation.record")
        #expect(try await refusal { try await Plugin("tides", options: options) }?.message.contains("again") == true)
    }
}
