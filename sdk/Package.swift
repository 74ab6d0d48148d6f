// swift-tools-version: 6.2

// The SDK by itself, which `tenon new` copies into a project. Tenon's own package builds the same sources.

import CompilerPluginSupport
import Foundation
import PackageDescription

/// The toolchain's copy of SwiftSyntax, found from where this manifest's own runtime was loaded.
let swiftSyntax: String = {
    let maps = String(
        decoding: FileHandle(forReadingAtPath: "/proc/self/maps")?.readDataToEndOfFile() ?? Data(), as: UTF8.self)
    guard let line = maps.split(separator: "\n").first(where: { $0.hasSuffix("/libPackageDescription.so") }),
        let start = line.firstIndex(of: "/")
    else { fatalError("Tenon builds on Linux, with a Swift toolchain that includes SwiftSyntax.") }
    return URL(fileURLWithPath: String(line[start...]) + "/../../../host").standardized.path
}()

let settings: [SwiftSetting] = [.enableUpcomingFeature("InternalImportsByDefault")]

let package = Package(
    name: "TenonSDK",
    products: [.library(name: "TenonSDK", targets: ["TenonSDK"])],
    targets: [
        .target(name: "CTenon", path: "c"),
        .target(name: "TenonJSON", path: "swift/TenonJSON", swiftSettings: settings),
        .target(
            name: "TenonSDK", dependencies: ["CTenon", "TenonJSON", "TenonMacros"], path: "swift/TenonSDK",
            swiftSettings: settings),
        .macro(
            name: "TenonMacros", path: "swift/TenonMacros",
            swiftSettings: settings + [.unsafeFlags(["-I", swiftSyntax])],
            linkerSettings: [.unsafeFlags(["-L", swiftSyntax, "-Xlinker", "-rpath", "-Xlinker", swiftSyntax])]),
    ]
)
