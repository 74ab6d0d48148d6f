import TenonSupport

/// Writes shell completions from the commands' own declarations. Where nothing else fits, shells offer files.
struct CompletionScript {
    let commands: [Command]

    var bash: String {
        """
        _tenon() {
            local current=${COMP_WORDS[COMP_CWORD]} offer=
            local typed="${COMP_WORDS[*]:1:COMP_CWORD-1} "
        \(dispatch)
            mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$current")
        }
        complete -o default -F _tenon tenon
        """
    }

    var zsh: String {
        """
        #compdef tenon
        _tenon() {
            local current=${words[CURRENT]} offer=
            local typed="${words[2,CURRENT-1]} "
        \(dispatch)
            compadd -- ${=offer} || _files
        }
        if [[ $funcstack[1] == _tenon ]]; then _tenon "$@"; else compdef _tenon tenon; fi
        """
    }

    var fish: String {
        commands.flatMap { command -> [String] in
            func seen(_ words: some Sequence<String>) -> String {
                words.map { "__fish_seen_subcommand_from \($0)" }.joined(separator: "; and ")
            }
            let before = command.words.count == 1 ? "__fish_use_subcommand" : seen(command.words.prefix(1))
            let names: [String] = [
                "-f -n __fish_use_subcommand -a \(command.words[0])",
                "-f -n \(before.shellQuoted) -a \(command.words.last ?? "") -d \(command.summary.shellQuoted)",
            ]
            let flags: [String] = (command.flags + [.help]).map { flag in
                let value =
                    flag.choices.isEmpty
                    ? (flag.value == nil ? "" : " -r") : " -x -a '\(flag.choices.joined(separator: " "))'"
                return "-n '\(seen(command.words))' -l \(flag.name)\(value) -d \(flag.help.shellQuoted)"
            }
            return names.suffix(command.words.count) + flags
        }
        .map { "complete -c tenon \($0)" }.joined(separator: "\n")
    }

    /// The part that bash and zsh share: it sets `offer` from `typed` and `current`.
    private var dispatch: String {
        let firstWords = Set(commands.map { $0.words[0] }).sorted()
        var cases: [(pattern: String, offer: [String])] = [("' |'*", firstWords + ["--help", "--version"])]
        for command in commands.sorted(by: { $0.words.count > $1.words.count }) {
            cases += command.flags.filter { !$0.choices.isEmpty }.map {
                ("'\(command.name) '*'\($0.spelling) |'*", $0.choices)
            }
            cases.append(("'\(command.name) '*'|-'*", (command.flags + [.help]).map(\.spelling)))
        }
        for word in firstWords {
            let members: [String] = commands.filter { $0.words[0] == word }.compactMap { $0.words.dropFirst().first }
            if !members.isEmpty { cases.append(("'\(word) |'*", members)) }
        }
        let lines: [String] = cases.map { "    \($0.pattern)) offer='\($0.offer.joined(separator: " "))' ;;" }
        return ([#"    case "$typed|$current" in"#] + lines + ["    esac"]).joined(separator: "\n")
    }
}
