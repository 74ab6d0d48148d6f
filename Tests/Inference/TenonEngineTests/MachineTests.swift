import TestSupport
import Testing

@testable import TenonEngine

@Test(
    arguments: [
        (6, [:]),
        (
            2,
            [
                "proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/cpu.max": "250000 100000\n",
                "sys/fs/cgroup/a/b/cpu.max": "max 100000\n",
            ]
        ),
        (1, ["proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "50000 100000\n"]),
        (
            3,
            [
                "proc/self/cgroup": "4:cpu,cpuacct:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "300\n",
                "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100\n",
            ]
        ),
        (
            5,
            [
                "sys/devices/system/cpu/cpu0/topology/thread_siblings_list": "0,8",
                "sys/devices/system/cpu/cpu8/topology/thread_siblings_list": "0,8",
            ]
        ),
    ] as [(Int, [String: String])])
func threadsFollowAffinityCoresAndQuotas(expected: Int, files: [String: String]) throws {
    let root = try ScratchFolder()
    try root.write("Name:\ttenon\nCpus_allowed_list:\t0-3,8,10\n", to: "proc/self/status")
    for (path, text) in files { try root.write(text, to: path) }
    #expect(Machine(root: root.url).usableCores == expected)
}

@Test(arguments: [("0::/a/b", "a/memory.max"), ("5:memory:/a/b", "memory/a/memory.limit_in_bytes")])
func memoryFollowsALimitAbove(group: String, file: String) throws {
    let root = try ScratchFolder()
    try root.write(group + "\n", to: "proc/self/cgroup")
    try root.write("max\n", to: "sys/fs/cgroup/a/b/memory.max")
    #expect(Machine(root: root.url).usableMemory > 1 << 20)
    try root.write("1048576\n", to: "sys/fs/cgroup/\(file)")
    #expect(Machine(root: root.url).usableMemory == 1 << 20)
}
