import Foundation
import TenonAgents
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonHTTP
import TenonHub
import TenonJSON
import TenonLlama
import TenonLocal
import TenonPlugins
import TenonRemote
import TenonSession

extension Command {
    static let doctor = Command(
        name: "doctor", summary: "Check what this machine offers Tenon.", flags: [.json],
        notes: "It fails only if the sandbox or a bundled plugin does not work, or an installation is damaged."
    ) { arguments in
        let findings: [Finding] =
            await [.processor, .engines, .sandbox, .plugins, .models] + Finding.placements + [.toolchains]
        if arguments.has(.json) {
            let members: [(String, JSON)] = findings.map {
                ($0.subject, ["ok": .bool($0.isSound), "detail": .string($0.detail)])
            }
            Console.print(json: .object(JSON.Object([("version", .string(tenonVersion))] + members)))
        } else {
            Console.print("tenon \(tenonVersion)")
            Console.print(Help.table(findings.map { ($0.subject, ($0.isSound ? "" : "PROBLEM: ") + $0.detail) }))
        }
        return findings.allSatisfy(\.isSound) ? .done : .failed
    }
}

private struct Finding {
    let subject: String
    let detail: String
    var isSound: Bool = true

    static var processor: Finding {
        let sets = InstructionSet.supported.map(\.rawValue).joined(separator: ", ")
        return Finding(
            subject: "cpu",
            detail: "Kernels: \(sets). Threads by default: \((try? EngineOptions().threadCount()) ?? 1).")
    }

    static var engines: Finding {
        get async {
            let linked = Llama.isAvailable ? ", and llama.cpp's library \(Llama.hasGPU ? "with" : "without") a GPU" : ""
            do {
                var server = "No llama-server, which would add other models, images and GPUs."
                if let program = try LlamaServerProgram.located() {
                    let gpus = try await program.gpus()
                    server =
                        "llama-server is \(program.path), with \(gpus.isEmpty ? "no GPU" : gpus.joined(separator: ", "))."
                }
                return Finding(subject: "engines", detail: "Embedded\(linked). \(server)")
            } catch {
                return Finding(subject: "engines", detail: error.message, isSound: false)
            }
        }
    }

    /// Where each model that has been pulled would run.
    static var placements: [Finding] {
        get async {
            var findings: [Finding] = []
            for entry in ModelStore().entries {
                do {
                    let file = try GGUFFile(entry.files[0])
                    let images = file.projector == nil ? "" : " With its projector, llama-server can show it images."
                    findings.append(
                        Finding(subject: entry.name, detail: "Runs \(try await file.placement()).\(images)"))
                } catch {
                    findings.append(Finding(subject: entry.name, detail: error.message))
                }
            }
            return findings
        }
    }

    /// Makes a real call, since a container may forbid what the kernel offers.
    static var sandbox: Finding {
        get async {
            do {
                let plugin = try await Plugin("calculator")
                _ = try await plugin.call("calculate", arguments: GeneratedContent(properties: ["expression": "1+1"]))
                await plugin.close()
                return Finding(subject: "sandbox", detail: "A worker under Landlock and seccomp answered a call.")
            } catch {
                return Finding(subject: "sandbox", detail: error.message, isSound: false)
            }
        }
    }

    static var plugins: Finding {
        let rows = PluginRow.all
        let damage = rows.compactMap(\.damage)
        let names = rows.isEmpty ? "None." : "\(rows.map(\.name).joined(separator: ", "))."
        return Finding(subject: "plugins", detail: ([names] + damage).joined(separator: " "), isSound: damage.isEmpty)
    }

    static var models: Finding {
        let chosen: AgentDefinition.Model
        do { chosen = try Settings(home: Home()).model } catch {
            return Finding(subject: "models", detail: error.message, isSound: false)
        }
        if let name = chosen.name, let endpoint = chosen.endpoint {
            return Finding(subject: "models", detail: "The default is \(name), at \(endpoint.origin).")
        }
        var configuration = LocalLanguageModel.Configuration()
        configuration.model = chosen.name ?? configuration.model
        let model = LocalLanguageModel(configuration: configuration)
        let state =
            model.isDownloaded ? "is ready" : "is not here yet; 'tenon pull' or the first run fetches it"
        return Finding(
            subject: "models",
            detail:
                "The default, \(model.configuration.model), \(state). \(ModelStore().entries.count) in \(Home().models.path)."
        )
    }

    static var toolchains: Finding {

        let uses: KeyValuePairs<String, String> = [
            "swift": "Swift plugins", "cc": "C plugins", "cargo": "Rust plugins", "clang": "'tenon bind'",
        ]
        let states: [String] = uses.map { program, use in
            Subprocess.locate(program) != nil ? "\(program) found" : "no \(program) (for \(use))"
        }
        return Finding(subject: "toolchains", detail: "\(states.joined(separator: ", ")).")
    }
}
