// swift-tools-version: 6.2

import PackageDescription

let package = Package(
    name: "Examples",
    // An app elsewhere gives Tenon's git URL and a version instead.
    dependencies: [.package(name: "Tenon", path: "..")],
    targets: [
        .executableTarget(name: "Assistant", dependencies: ["Tenon"]),
        .executableTarget(
            name: "Ported",
            dependencies: [
                .product(name: "FoundationModels", package: "Tenon"),
                .product(name: "FoundationModelsUtilities", package: "Tenon"),
            ]),
    ]
)
