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

/// A Swift module, in a folder of its name. `make lint` checks that `imports` is what its files import.
func module(
    _ name: String, in group: String, imports: [Target.Dependency] = [], settings: [SwiftSetting] = strict
) -> Target {
    .target(name: name, dependencies: imports, path: "\(group)/\(name)", swiftSettings: settings)
}

func program(_ name: String, in group: String, imports: [Target.Dependency] = []) -> Target {
    .executableTarget(name: name, dependencies: imports, path: "\(group)/\(name)", swiftSettings: strict)
}

func tests(_ name: String, in group: String, imports: [Target.Dependency] = []) -> Target {
    let path = "\(group)/\(name)"
    let hasFixtures = FileManager.default.fileExists(atPath: "\(Context.packageDirectory)/\(path)/Fixtures")
    return .testTarget(
        name: name, dependencies: imports, path: path, exclude: hasFixtures ? ["Fixtures"] : [], swiftSettings: strict)
}

/// The module map of a library that a Debian package provides.
func systemLibrary(_ name: String, in group: String, pkgConfig: String, apt: String) -> Target {
    .systemLibrary(name: name, path: "\(group)/\(name)", pkgConfig: pkgConfig, providers: [.apt([apt])])
}

func plugin(_ name: String, path: String, imports: [Target.Dependency]) -> Target {
    .target(name: name, dependencies: imports, path: path, swiftSettings: strict)
}

let llama: Target.Dependency = .target(name: "CLlama", condition: .when(traits: ["Llama"]))

let sdk: [Target] = [
    .target(name: "CTenon", path: "sdk/c"),
    module("TenonJSON", in: "sdk/swift", settings: optimized),
    module("TenonSDK", in: "sdk/swift", imports: ["CTenon", "TenonJSON", "TenonMacros"]),
    .macro(
        name: "TenonMacros", path: "sdk/swift/TenonMacros",
        swiftSettings: strict + [.unsafeFlags(["-I", swiftSyntax])],
        linkerSettings: [.unsafeFlags(["-L", swiftSyntax, "-Xlinker", "-rpath", "-Xlinker", swiftSyntax])]),
]

let plugins: [Target] = [
    plugin("CalculatorPlugin", path: "Plugins/calculator", imports: ["TenonSDK"]),
    plugin(
        "FilesPlugin", path: "Plugins/files",
        imports: ["CNettle", "CYAML", "PluginDocuments", "PluginSQL", "TenonJSON", "TenonSDK"]),
    plugin("GitPlugin", path: "Plugins/git", imports: ["TenonSDK"]),
    plugin("SQLitePlugin", path: "Plugins/sqlite", imports: ["PluginSQL", "TenonSDK"]),
    plugin("WebPlugin", path: "Plugins/web", imports: ["PluginDocuments", "TenonSDK"]),
    module("PluginDocuments", in: "Plugins", imports: ["CArchive", "CGumbo", "CXML", "TenonSDK"]),
    module("PluginSQL", in: "Plugins", imports: ["CSQLite", "TenonSDK"]),
    systemLibrary("CArchive", in: "Plugins", pkgConfig: "libarchive", apt: "libarchive-dev"),
    systemLibrary("CGumbo", in: "Plugins", pkgConfig: "gumbo", apt: "libgumbo-dev"),
    systemLibrary("CXML", in: "Plugins", pkgConfig: "libxml-2.0", apt: "libxml2-dev"),
    systemLibrary("CSQLite", in: "Plugins", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
]

let support: [Target] = [
    .target(name: "CTenonSpawn", path: "Sources/Support/CTenonSpawn"),
    systemLibrary("CCurl", in: "Sources/Support", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev"),
    systemLibrary("CNettle", in: "Sources/Support", pkgConfig: "nettle", apt: "nettle-dev"),
    systemLibrary("CYAML", in: "Sources/Support", pkgConfig: "yaml-0.1", apt: "libyaml-dev"),
    module(
        "TenonSupport", in: "Sources/Support", imports: ["CNettle", "CTenonSpawn", "TenonJSON"], settings: optimized),
    module("TenonHTTP", in: "Sources/Support", imports: ["CCurl", "TenonSupport"]),
]

let schema: [Target] = [
    module("TenonSchema", in: "Sources/Schema", imports: ["TenonJSON", "TenonSupport"], settings: optimized),
    module(
        "TenonGrammar", in: "Sources/Schema", imports: ["TenonJSON", "TenonSchema", "TenonSupport"], settings: optimized
    ),
]

let inference: [Target] = [
    .target(name: "CTenonKernels", path: "Sources/Inference/CTenonKernels", cSettings: [.unsafeFlags(["-O3"])]),
    .systemLibrary(name: "CLlama", path: "Sources/Inference/CLlama", pkgConfig: "llama"),
    module("TenonGGUF", in: "Sources/Inference", imports: ["TenonSupport"], settings: optimized),
    module("TenonEngine", in: "Sources/Inference", imports: ["TenonGGUF", "TenonSupport"], settings: optimized),
    module(
        "TenonCPU", in: "Sources/Inference", imports: ["CTenonKernels", "TenonEngine", "TenonGGUF", "TenonSupport"],
        settings: optimized),
    module("TenonLlama", in: "Sources/Inference", imports: [llama, "TenonEngine", "TenonGGUF", "TenonSupport"]),
]

let agent: [Target] = [
    module("TenonSession", in: "Sources/Agent", imports: ["TenonJSON", "TenonSDK", "TenonSchema", "TenonSupport"]),
    module("TenonUtilities", in: "Sources/Agent", imports: ["TenonJSON", "TenonSession"]),
    module(
        "TenonAgents", in: "Sources/Agent",
        imports: [
            "CYAML", "TenonHTTP", "TenonJSON", "TenonMCP", "TenonPlugins", "TenonSchema", "TenonSession",
            "TenonSupport", "TenonUtilities",
        ]),
]

let models: [Target] = [
    module("TenonTemplate", in: "Sources/Models", imports: ["TenonJSON"]),
    module(
        "TenonHub", in: "Sources/Models",
        imports: ["TenonEngine", "TenonGGUF", "TenonHTTP", "TenonJSON", "TenonSupport"], settings: optimized),
    module(
        "TenonLocal", in: "Sources/Models",
        imports: [
            "TenonCPU", "TenonEngine", "TenonGGUF", "TenonGrammar", "TenonHub", "TenonJSON", "TenonLlama",
            "TenonRemote", "TenonSDK", "TenonSchema", "TenonSession", "TenonSupport", "TenonTemplate",
        ]),
    module(
        "TenonRemote", in: "Sources/Models",
        imports: ["TenonHTTP", "TenonJSON", "TenonSchema", "TenonSession", "TenonSupport"]),
]

let tools: [Target] = [
    .target(
        name: "CTenonWorker", dependencies: ["CTenon"], path: "Sources/Tools/CTenonWorker",
        linkerSettings: [.linkedLibrary("seccomp")]),
    systemLibrary("CFFI", in: "Sources/Tools", pkgConfig: "libffi", apt: "libffi-dev"),
    module("TenonProjects", in: "Sources/Tools", imports: ["TenonJSON", "TenonSupport"]),
    module(
        "TenonPlugins", in: "Sources/Tools",
        imports: [
            "CFFI", "CTenon", "CTenonWorker", "TenonHTTP", "TenonJSON", "TenonProjects", "TenonSDK", "TenonSchema",
            "TenonSupport",
        ]),
    module(
        "TenonAuthoring", in: "Sources/Tools", imports: ["TenonJSON", "TenonPlugins", "TenonProjects", "TenonSupport"]),
    module(
        "TenonMCP", in: "Sources/Tools",
        imports: ["TenonHTTP", "TenonJSON", "TenonPlugins", "TenonSchema", "TenonSession", "TenonSupport"]),
]

let testing: [Target] = [
    module(
        "TenonHarness", in: "Sources/Testing",
        imports: [
            "TenonEvaluations", "TenonGrammar", "TenonHTTP", "TenonJSON", "TenonMCP", "TenonPlugins", "TenonProjects",
            "TenonSDK", "TenonSchema", "TenonSession", "TenonSupport",
        ]),
    module(
        "TenonEvaluations", in: "Sources/Testing",
        imports: ["TenonJSON", "TenonSchema", "TenonSession", "TenonSupport"]),
    module(
        "TenonTesting", in: "Sources/Testing",
        imports: ["TenonEvaluations", "TenonHarness", "TenonPlugins", "TenonSession"]),
]

let serving: [Target] = [
    systemLibrary("CMicroHTTP", in: "Sources/Serving", pkgConfig: "libmicrohttpd", apt: "libmicrohttpd-dev"),
    systemLibrary("CMarkdown", in: "Sources/Serving", pkgConfig: "libcmark-gfm", apt: "libcmark-gfm-extensions-dev"),
    .target(
        name: "TenonServer",
        dependencies: [
            "CMarkdown", "CMicroHTTP", "TenonAgents", "TenonEvaluations", "TenonHTTP", "TenonHarness", "TenonJSON",
            "TenonLocal", "TenonMCP", "TenonPlugins", "TenonProjects", "TenonRemote", "TenonSchema", "TenonSession",
            "TenonSupport",
        ],
        path: "Sources/Serving/TenonServer",
        resources: ["html", "css", "js"].map { .embedInCode("Workbench/Page/workbench.\($0)") },
        swiftSettings: strict),
]

let products: [Target] = [
    module(
        "Tenon", in: "Sources",
        imports: ["TenonJSON", "TenonLocal", "TenonPlugins", "TenonRemote", "TenonSession", "TenonUtilities"]),
    module("FoundationModels", in: "Sources/Compatibility", imports: ["Tenon"]),
    module("FoundationModelsUtilities", in: "Sources/Compatibility", imports: ["FoundationModels"]),
    program(
        "TenonCLI", in: "Sources",
        imports: [
            "Tenon", "TenonAgents", "TenonAuthoring", "TenonCPU", "TenonEngine", "TenonEvaluations", "TenonGGUF",
            "TenonGrammar", "TenonHTTP", "TenonHarness", "TenonHub", "TenonJSON", "TenonLlama", "TenonLocal",
            "TenonMCP",
            "TenonPlugins", "TenonProjects", "TenonRemote", "TenonSDK", "TenonSchema", "TenonServer", "TenonSession",
            "TenonSupport",
        ]),
]

let checks: [Target] = [
    program("RoundTripBenchmark", in: "benchmarks", imports: ["TenonPlugins", "TenonSDK"]),
    program("ConcurrencyBenchmark", in: "benchmarks", imports: ["TenonLocal", "TenonSession", "TenonSupport"]),
    program("AddedTool", in: "evaluations", imports: ["Tenon", "TenonEvaluations"]),
    program("ConcurrentSessions", in: "verify", imports: ["Tenon"]),
    program(
        "SchemaWalks", in: "verify",
        imports: ["TenonEngine", "TenonGGUF", "TenonGrammar", "TenonJSON", "TenonSchema", "TenonSupport"]),
    module("TestSupport", in: "Tests/Support", imports: ["TenonJSON", "TenonSupport"]),
    module(
        "ModelTestSupport", in: "Tests/Support", imports: ["TenonEngine", "TenonGGUF", "TenonHub", "TenonSupport"],
        settings: optimized),
    module(
        "PluginTestSupport", in: "Tests/Support",
        imports: ["TenonJSON", "TenonPlugins", "TenonSDK", "TenonSupport", "TestSupport"]),
    tests("TenonJSONTests", in: "Tests/SDK", imports: ["TenonJSON", "TenonSupport"]),
    tests("TenonSDKTests", in: "Tests/SDK", imports: ["TenonJSON", "TenonSDK"]),
    tests("TenonMacrosTests", in: "Tests/SDK", imports: ["TestSupport"]),
    tests("TenonSupportTests", in: "Tests/Support", imports: ["TenonJSON", "TenonSupport", "TestSupport"]),
    tests("TenonHTTPTests", in: "Tests/Support", imports: ["TenonHTTP", "TenonSupport", "TestSupport"]),
    tests(
        "TenonSchemaTests", in: "Tests/Schema", imports: ["TenonJSON", "TenonSchema", "TenonSupport", "TestSupport"]),
    tests(
        "TenonGrammarTests", in: "Tests/Schema",
        imports: [
            "ModelTestSupport", "TenonEngine", "TenonGGUF", "TenonGrammar", "TenonJSON", "TenonSchema", "TenonSupport",
            "TestSupport",
        ]),
    tests(
        "TenonGGUFTests", in: "Tests/Inference",
        imports: ["ModelTestSupport", "TenonGGUF", "TenonSupport", "TestSupport"]),
    tests(
        "TenonEngineTests", in: "Tests/Inference",
        imports: ["ModelTestSupport", "TenonEngine", "TenonGGUF", "TenonSupport", "TestSupport"]),
    tests(
        "TenonCPUTests", in: "Tests/Inference",
        imports: [
            "CTenonKernels", "ModelTestSupport", "TenonCPU", "TenonEngine", "TenonGGUF", "TenonSupport", "TestSupport",
        ]),
    tests(
        "TenonLlamaTests", in: "Tests/Inference",
        imports: [
            llama, "CTenonKernels", "ModelTestSupport", "TenonCPU", "TenonEngine", "TenonGGUF", "TenonLlama",
            "TenonSupport", "TestSupport",
        ]),
    tests(
        "TenonSessionTests", in: "Tests/Agent", imports: ["TenonJSON", "TenonSession", "TenonTesting", "TestSupport"]),
    tests("TenonUtilitiesTests", in: "Tests/Agent", imports: ["TenonSession", "TenonTesting", "TenonUtilities"]),
    tests(
        "TenonAgentsTests", in: "Tests/Agent",
        imports: ["TenonAgents", "TenonMCP", "TenonPlugins", "TenonSession", "TenonTesting", "TestSupport"]),
    tests(
        "TenonTemplateTests", in: "Tests/Models",
        imports: ["TenonJSON", "TenonSupport", "TenonTemplate", "TestSupport"]),
    tests(
        "TenonHubTests", in: "Tests/Models",
        imports: [
            "ModelTestSupport", "TenonCPU", "TenonEngine", "TenonGGUF", "TenonHub", "TenonJSON", "TenonSupport",
            "TestSupport",
        ]),
    tests(
        "TenonLocalTests", in: "Tests/Models",
        imports: [
            "ModelTestSupport", "TenonEngine", "TenonGGUF", "TenonJSON", "TenonLlama", "TenonLocal", "TenonSDK",
            "TenonSession", "TenonSupport", "TenonTemplate", "TestSupport",
        ]),
    tests(
        "TenonRemoteTests", in: "Tests/Models", imports: ["TenonJSON", "TenonRemote", "TenonSession", "TestSupport"]),
    tests(
        "TenonPluginsTests", in: "Tests/Tools",
        imports: [
            "PluginTestSupport", "TenonAuthoring", "TenonJSON", "TenonPlugins", "TenonSDK", "TenonSession",
            "TenonSupport", "TenonTesting", "TestSupport",
        ]),
    tests(
        "BindingsTests", in: "Tests/Tools",
        imports: [
            "PluginTestSupport", "TenonAuthoring", "TenonJSON", "TenonPlugins", "TenonSchema", "TenonSupport",
            "TestSupport",
        ]),
    tests(
        "BundledPluginsTests", in: "Tests/Tools",
        imports: [
            "CSQLite", "ModelTestSupport", "PluginTestSupport", "TenonJSON", "TenonLocal", "TenonPlugins", "TenonSDK",
            "TenonSupport", "TestSupport",
        ]),
    tests(
        "TenonMCPTests", in: "Tests/Tools",
        imports: ["TenonJSON", "TenonMCP", "TenonPlugins", "TenonSession", "TenonSupport", "TestSupport"]),
    tests(
        "TenonHarnessTests", in: "Tests/Testing",
        imports: [
            "PluginTestSupport", "TenonHarness", "TenonJSON", "TenonPlugins", "TenonSupport", "TenonTesting",
            "TestSupport",
        ]),
    tests(
        "TenonEvaluationsTests", in: "Tests/Testing",
        imports: ["TenonEvaluations", "TenonJSON", "TenonSession", "TenonSupport", "TenonTesting", "TestSupport"]),
    tests(
        "EndToEndTests", in: "Tests",
        imports: [
            "ModelTestSupport", "PluginTestSupport", "Tenon", "TenonGGUF", "TenonHTTP", "TenonJSON", "TenonMCP",
            "TenonPlugins",
            "TenonSession", "TenonSupport", "TestSupport",
        ]),
]

let package = Package(
    name: "Tenon",
    products: [
        .library(name: "Tenon", targets: ["Tenon"]),
        .library(name: "FoundationModels", targets: ["FoundationModels"]),
        .library(name: "FoundationModelsUtilities", targets: ["FoundationModelsUtilities"]),
        .library(name: "TenonSDK", targets: ["TenonSDK"]),
        .library(name: "TenonTesting", targets: ["TenonTesting"]),
        .library(name: "TenonEvaluations", targets: ["TenonEvaluations"]),
        .library(name: "TenonMCP", targets: ["TenonMCP"]),
        .executable(name: "tenon", targets: ["TenonCLI"]),
        .library(name: "calculator", type: .dynamic, targets: ["CalculatorPlugin"]),
        .library(name: "files", type: .dynamic, targets: ["FilesPlugin"]),
        .library(name: "git", type: .dynamic, targets: ["GitPlugin"]),
        .library(name: "sqlite", type: .dynamic, targets: ["SQLitePlugin"]),
        .library(name: "web", type: .dynamic, targets: ["WebPlugin"]),
    ],
    traits: [
        .trait(name: "Llama", description: "Adds the llama.cpp engine, through the libllama that pkg-config finds.")
    ],
    targets: sdk + plugins + support + schema + inference + agent + models + tools + testing + serving + products
        + checks
)
