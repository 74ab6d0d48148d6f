"""Gives the held-out chores to Tenon and to an agent on llama.cpp, with the same file, tools and two threads.

usage: chores.py TENON [N]

N takes only every Nth chore. Each folder is indexed beforehand, for both. Tenon starts with an empty prefix cache, and
with a new process for each turn.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import llama_agent
import report
from attempts import Runner
from mcp_tools import Tools
from searching import Searcher
from sets import load
from tasks import Record, Task

TIME_LIMIT = 600
# A guard against regression.
LARGEST_SHARE_OF_TIME = 0.5


@dataclass(frozen=True)
class Peer(Runner):
    model: llama_agent.Model
    conversations: dict[str, llama_agent.Agent] = field(default_factory=dict)

    def take_turn(self, task: Task, turn: int, flags: list[str], folder: Path, seconds: float) -> Record:
        if turn == 1:
            tools = Tools(self.tenon, task.setting.flags(folder), folder)
            self.conversations[task.id] = llama_agent.Agent(self.model, tools)
        agent = self.conversations[task.id]
        reply = agent.turn(task.prompts[turn - 1], seconds)
        if turn == len(task.prompts):
            agent.tools.close()
        return reply


def main(tenon: str, every: str = "1") -> bool:
    tasks = load("chores", "held-out")[:: int(every)]
    path = subprocess.check_output([tenon, "pull", "--no-warm-up"], text=True).strip()
    with tempfile.TemporaryDirectory() as scratch:
        searcher = Searcher(tenon, Path(scratch, "home"))
        os.environ.update(searcher.environment)
        own = Runner(tenon, [f"--model={path}", "--engine=embedded", "--threads=2"], Path(scratch), TIME_LIMIT)
        peer = Peer(tenon, [], Path(scratch), TIME_LIMIT, llama_agent.Model(path))
        for setting in dict.fromkeys(task.setting for task in tasks):
            searcher.index(own.lay_out(setting) / "files")
        # They take turns, so that a machine whose speed drifts favours neither.
        pairs = []
        for task in tasks:
            pairs.append(tuple(task.judge(runner.attempt(task)) for runner in (peer, own)))
            for result in pairs[-1]:
                report.print_result(result, shows_faults=False)
    for name, results in zip(["llama.cpp", "Tenon"], zip(*pairs, strict=True), strict=True):
        print(f"\n{name}", end="")
        report.print_summary(list(results))
    totals = [[sum(pair[side][key] for pair in pairs) for key in ("passed", "seconds")] for side in (0, 1)]
    share = totals[1][1] / totals[0][1]
    print(f"\nTenon's share of the time: {share:.2f} (at most {LARGEST_SHARE_OF_TIME})")
    return share <= LARGEST_SHARE_OF_TIME and totals[1][0] >= totals[0][0]


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(not main(os.path.abspath(sys.argv[1]), *sys.argv[2:]))
