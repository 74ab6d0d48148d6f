import TenonSDK

#exportPlugin(
    "git", description: "Reads the history and the state of one git repository, and never changes it.",
    instructions: "The user's project is in git. Use git_log to find a commit, and git_show to see what it changed.",
    settings: [PluginSetting("root", description: "The top folder of the repository.", default: ".")],
    permissions: [.read("{root}"), .run("git")],
    concurrent: true,
    tools: [GitStatus(), GitLog(), GitShow(), GitDiff(), GitBranches()]
)
