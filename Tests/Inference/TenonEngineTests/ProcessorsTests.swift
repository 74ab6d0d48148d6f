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
    #expect(Processors(root: root.url).usableCores == expected)
}
