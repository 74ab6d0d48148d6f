import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport

/// The sample C library and its manifest, in a folder whose name needs care.
struct Sample {
    let scratch: ScratchFolder
    let library: URL
    let manifest: URL

    init() async throws {
        scratch = try ScratchFolder()
        manifest = try scratch.write(TextFile(Repository.fixture("sample.json")).text, to: "déjà vu/sample.json")
        library = scratch["déjà vu/libsample.so"]
        let built = try await PluginFixture.compile(
            source: Repository.fixture("sample.c"), flags: ["-I", Repository.fixture("").path])
        try FileManager.default.copyItem(at: built, to: library)
    }

    /// Loads the library under another manifest.
    func plugin(_ text: String) async throws -> Plugin {
        try await Plugin(scratch.write(text, to: "déjà vu/other.json").path)
    }
}
