/// The files of a new plugin project.
struct ProjectTemplate {
    static let sdkFolder: String = "tenon-sdk"

    private let language: PluginProject.Language
    /// Valid as the name of a plugin, a file, a crate and a product.
    private let name: String

    init(language: PluginProject.Language, folderName: String) {
        let words: [Substring] = folderName.lowercased().prefix(48).split {
            !$0.isASCII || !($0.isLetter || $0.isNumber)
        }
        let name = words.joined(separator: "-")
        let isUsable = name.first?.isLetter == true && !["tenon", Self.sdkFolder].contains(name)
        self.language = language
        self.name = isUsable ? name : (["plugin"] + words).joined(separator: "-")
    }

    /// The files and folders of the SDK that the project needs.
    var sdkParts: [String] {
        switch language {
        case .swift: ["Package.swift", "c", "swift"]
        case .rust: ["rust/Cargo.toml", "rust/src"]
        case .c: ["c/include"]
        }
    }

    var files: [(path: String, text: String)] {
        let ignored: String =
            switch language {
            case .swift: ".build/"
            case .rust: "target/"
            case .c: "build/"
            }
        return [source, (language.buildFile, buildFile), (PluginProject.caseFileName, cases), (".gitignore", ignored)]
            .map { ($0, $1 + "\n") }
    }

    var source: (path: String, text: String) {
        switch language {
        case .swift: ("Sources/\(module)/Plugin.swift", swiftSource)
        case .rust: ("src/lib.rs", rustSource)
        case .c: ("plugin.c", cSource)
        }
    }

    /// Two Swift plugins in one process must not share a module name.
    private var module: String {
        name.split(separator: "-").map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined() + "Plugin"
    }

    private var cases: String {
        """
        {"tool": "greet", "arguments": {"name": "Ada"}, "output": "Hello, Ada!"}
        {"prompt": "Greet Ada for me.", "expected": [{"name": "greet", "arguments": {"name": ["Ada"]}}]}
        {"prompt": "What is the capital of France?", "expected": [], "answer": "Paris"}
        """
    }

    private var buildFile: String {
        switch language {
        case .swift:
            """
            // swift-tools-version: 6.2

            import PackageDescription

            let package = Package(
                name: "\(name)",
                products: [.library(name: "\(module)", type: .dynamic, targets: ["\(module)"])],
                dependencies: [.package(path: "\(Self.sdkFolder)")],
                targets: [
                    .target(name: "\(module)", dependencies: [.product(name: "TenonSDK", package: "\(Self.sdkFolder)")])
                ]
            )
            """
        case .rust:
            """
            [package]
            name = "\(name)"
            version = "0.1.0"
            edition = "2021"

            [lib]
            crate-type = ["cdylib"]

            [dependencies]
            tenon = { path = "\(Self.sdkFolder)/rust" }

            [workspace]
            """
        case .c:
            """
            CFLAGS ?= -O2 -g -Wall -Wextra
            SOURCES = $(wildcard *.c)

            build/lib\(name).so: $(SOURCES) $(wildcard *.h \(Self.sdkFolder)/c/include/*.h) Makefile
            \tmkdir -p build
            \t$(CC) $(CFLAGS) -shared -fPIC -fvisibility=hidden -I\(Self.sdkFolder)/c/include -o $@ $(SOURCES) $(LDLIBS)
            """
        }
    }

    private var swiftSource: String {
        #"""
        import TenonSDK

        struct Greet: Tool {
            let name = "greet"
            let description = "Greet someone by name."

            @Generable
            struct Arguments {
                @Guide(description: "Whom to greet.")
                var name: String
            }

            func call(arguments: Arguments) async throws -> String {
                "Hello, \(arguments.name)!"
            }
        }

        #exportPlugin("\#(name)", version: "0.1.0", tools: [Greet()])
        """#
    }

    private var rustSource: String {
        """
        use tenon::{Call, Plugin, Result, Tool};

        fn greet(call: &Call) -> Result<String> {
            Ok(format!("Hello, {}!", call.string("name")?))
        }

        fn plugin() -> Plugin {
            let greet = Tool::new("greet", "Greet someone by name.", greet).string("name", "Whom to greet.");
            Plugin::new("\(name)").version(env!("CARGO_PKG_VERSION")).tool(greet)
        }

        tenon::export!(plugin);
        """
    }

    private var cSource: String {
        """
        #include <tenon_plugin.h>

        static void greet(tenon_call *call) {
            tenon_reply_text(call, "Hello, %s!", tenon_string(call, "name", ""));
        }

        static const char manifest[] = TENON_JSON({
            "name": "\(name)",
            "version": "0.1.0",
            "tools": [{
                "name": "greet",
                "description": "Greet someone by name.",
                "parameters": {"type": "object", "additionalProperties": false, "required": ["name"], "properties": {
                    "name": {"type": "string", "description": "Whom to greet."}}}
            }]
        });

        TENON_PLUGIN(manifest, {"greet", greet})
        """
    }
}
