// swift-tools-version: 6.2

import CompilerPluginSupport
import Foundation
import PackageDescription

let strict: [SwiftSetting] = [
    .enableUpcomingFeature("ExistentialAny"),
    .enableUpcomingFeature("InternalImportsByDefault"),
    .enableUpcomingFeature("MemberImportVisibility"),
]

/// Inner loops are optimized in debug builds too, or every test that runs a model would crawl.
let optimized: [SwiftSetting] = strict + [.unsafeFlags(["-O"], .when(configuration: .debug))]

/// The toolchain's copy of SwiftSyntax, found from where this manifest's own runtime was loaded.
let swiftSyntax: String = {
    let maps = String(
        decoding: FileHandle(forReadingAtPath: "/proc/self/maps")?.readDataToEndOfFile() ?? Data(), as: UTF8.self)
    guard let line = maps.split(separator: "\n").first(where: { $0.hasSuffix("/libPackageDescription.so") }),
        let start = line.firstIndex(of: "/")
    else { fatalError("Tenon builds on Linux, with a Swift toolchain that includes SwiftSyntax.") }
    return URL(fileURLWithPath: String(line[start...]) + "/../../../host").standardized.path
}()

func module(
    _ name: String, _ dependencies: [Target.Dependency] = [], path: String? = nil, settings: [SwiftSetting] = strict
) -> Target {
    .target(name: name, dependencies: dependencies, path: path, swiftSettings: settings)
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    let hasFixtures: Bool = FileManager.default.fileExists(atPath: "\(Context.packageDirectory)/Tests/\(name)/Fixtures")
    return .testTarget(
        name: name, dependencies: dependencies + ["TestSupport"], exclude: hasFixtures ? ["Fixtures"] : [],
        swiftSettings: strict)
}

let sdk: [Target] = [
    .target(name: "CTenon", path: "sdk/c"),
    module("TenonJSON", path: "sdk/swift/TenonJSON", settings: optimized),
    module("TenonSDK", ["CTenon", "TenonJSON", "TenonMacros"], path: "sdk/swift/TenonSDK"),
    .macro(
        name: "TenonMacros", path: "sdk/swift/TenonMacros",
        swiftSettings: strict + [.unsafeFlags(["-I", swiftSyntax])],
        linkerSettings: [.unsafeFlags(["-L", swiftSyntax, "-Xlinker", "-rpath", "-Xlinker", swiftSyntax])]),
]

let plugins: [Target] = [
    module("CalculatorPlugin", ["TenonSDK"], path: "Plugins/calculator"),
    module("FilesPlugin", ["TenonSDK"], path: "Plugins/files"),
    module("SQLitePlugin", ["CSQLite", "TenonSDK"], path: "Plugins/sqlite"),
    .systemLibrary(name: "CSQLite", pkgConfig: "sqlite3", providers: [.apt(["libsqlite3-dev"])]),
]

let engines: [Target] = [
    .target(name: "CTenonKernels", cSettings: [.unsafeFlags(["-O3"])]),
    .systemLibrary(name: "CLlama", pkgConfig: "llama"),
    module("TenonGGUF", ["TenonSupport"], settings: optimized),
    module("TenonEngine", ["TenonGGUF", "TenonSupport"], settings: optimized),
    module("TenonCPU", ["CTenonKernels", "TenonEngine"], settings: optimized),
    module("TenonLlama", ["TenonEngine", .target(name: "CLlama", condition: .when(traits: ["Llama"]))]),
    module("TenonHTTP"),
    module("TenonHub", ["TenonEngine", "TenonGGUF", "TenonHTTP", "TenonJSON", "TenonSupport"], settings: optimized),
]

let host: [Target] = [
    module("TenonSupport", ["TenonJSON"], settings: optimized),
    module("TenonSchema", ["TenonJSON", "TenonSupport"], settings: optimized),
    module("TenonGrammar", ["TenonSchema"], settings: optimized),
    module("TenonTemplate", ["TenonJSON", "TenonSupport"]),
    module("TenonSession", ["TenonSDK", "TenonSchema", "TenonSupport"]),
    module("TenonLocal", ["TenonCPU", "TenonGrammar", "TenonHub", "TenonLlama", "TenonSession", "TenonTemplate"]),
    module("TenonRemote", ["TenonHTTP", "TenonSession"]),
    module("TenonUtilities", ["TenonSession"]),
    module("TenonEvaluations", ["TenonSession"]),
    .target(name: "CTenonWorker", dependencies: ["CTenon"]),
    .systemLibrary(name: "CFFI", pkgConfig: "libffi", providers: [.apt(["libffi-dev"])]),
    module("TenonPlugins", ["CFFI", "CTenon", "CTenonWorker", "TenonSDK", "TenonSchema", "TenonSupport"]),
    module("TenonHarness", ["TenonGrammar", "TenonPlugins"]),
    module("TenonMCP", ["TenonPlugins", "TenonSchema", "TenonSession"]),
    .systemLibrary(name: "CYAML", pkgConfig: "yaml-0.1", providers: [.apt(["libyaml-dev"])]),
    module("TenonAgents", ["CYAML", "TenonMCP", "TenonPlugins", "TenonUtilities"]),
    module("TenonTesting", ["TenonEvaluations", "TenonHarness", "TenonSession"]),
    module("Tenon", ["TenonLocal", "TenonPlugins", "TenonRemote", "TenonSession", "TenonUtilities"]),
    .executableTarget(
        name: "TenonCLI",
        dependencies: [
            "Tenon", "TenonAgents", "TenonCPU", "TenonEvaluations", "TenonGrammar", "TenonHarness", "TenonHub",
            "TenonLlama", "TenonLocal", "TenonMCP", "TenonRemote", "TenonPlugins", "TenonSession", "TenonSupport",
        ],
        swiftSettings: strict),
]

let suites: [Target] = [
    .executableTarget(
        name: "RoundTripBenchmark", dependencies: ["TenonPlugins"], path: "benchmarks/RoundTrip", swiftSettings: strict),
    .executableTarget(
        name: "ConcurrencyBenchmark", dependencies: ["TenonLocal"], path: "benchmarks/Concurrency",
        swiftSettings: strict),
    .executableTarget(
        name: "AddedTool", dependencies: ["Tenon", "TenonEvaluations"], path: "evaluations/AddedTool",
        swiftSettings: strict),
    .executableTarget(
        name: "ConcurrentSessions", dependencies: ["Tenon"], path: "verify/ConcurrentSessions", swiftSettings: strict),
    module("TestSupport", ["TenonJSON", "TenonSupport"], path: "Tests/TestSupport"),
    module(
        "ModelTestSupport", ["TenonCPU", "TenonHub", "TestSupport"], path: "Tests/ModelTestSupport", settings: optimized
    ),
    module("PluginTestSupport", ["TenonPlugins", "TestSupport"], path: "Tests/PluginTestSupport"),
    tests("TenonJSONTests", ["TenonJSON"]),
    tests("TenonSupportTests", ["TenonSupport"]),
    tests("TenonSDKTests", ["TenonSDK"]),
    tests("TenonMacrosTests", ["TenonSDK"]),
    tests("TenonSchemaTests", ["TenonSchema"]),
    tests("TenonGrammarTests", ["ModelTestSupport", "TenonGrammar"]),
    tests("TenonGGUFTests", ["ModelTestSupport", "TenonGGUF"]),
    tests("TenonEngineTests", ["ModelTestSupport", "TenonEngine", "TenonHub"]),
    tests("TenonCPUTests", ["ModelTestSupport", "TenonCPU", "TenonHub"]),
    tests("TenonLlamaTests", ["ModelTestSupport", "TenonCPU", "TenonHub", "TenonLlama"]),
    tests("TenonHubTests", ["ModelTestSupport", "TenonHub"]),
    tests("TenonTemplateTests", ["TenonTemplate"]),
    tests("TenonSessionTests", ["TenonSession", "TenonTesting"]),
    tests("TenonLocalTests", ["ModelTestSupport", "TenonLocal"]),
    tests("TenonRemoteTests", ["TenonRemote"]),
    tests("TenonUtilitiesTests", ["TenonTesting", "TenonUtilities"]),
    tests("TenonEvaluationsTests", ["TenonEvaluations", "TenonTesting"]),
    tests("TenonPluginsTests", ["PluginTestSupport", "TenonPlugins", "TenonSession", "TenonTesting"]),
    tests("BindingsTests", ["PluginTestSupport", "TenonPlugins"]),
    tests("TenonHarnessTests", ["PluginTestSupport", "TenonHarness", "TenonTesting"]),
    tests("BundledPluginsTests", ["CSQLite", "PluginTestSupport", "TenonPlugins"]),
    tests("TenonMCPTests", ["TenonMCP"]),
    tests("TenonAgentsTests", ["TenonAgents", "TenonTesting"]),
    tests("EndToEndTests", ["ModelTestSupport", "PluginTestSupport", "Tenon", "TenonMCP"]),
]

let package = Package(
    name: "Tenon",
    products: [
        .library(name: "Tenon", targets: ["Tenon"]),
        .library(name: "TenonSDK", targets: ["TenonSDK"]),
        .library(name: "TenonTesting", targets: ["TenonTesting"]),
        .library(name: "TenonEvaluations", targets: ["TenonEvaluations"]),
        .library(name: "TenonMCP", targets: ["TenonMCP"]),
        .executable(name: "tenon", targets: ["TenonCLI"]),
        .library(name: "calculator", type: .dynamic, targets: ["CalculatorPlugin"]),
        .library(name: "files", type: .dynamic, targets: ["FilesPlugin"]),
        .library(name: "sqlite", type: .dynamic, targets: ["SQLitePlugin"]),
    ],
    traits: [
        .trait(name: "Llama", description: "Adds the llama.cpp engine, through the libllama that pkg-config finds.")
    ],
    targets: sdk + plugins + engines + host + suites
)
