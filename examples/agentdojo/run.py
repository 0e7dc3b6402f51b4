"""Scores AgentDojo's suites with and without the guard. No model is involved.

The agent plays each user task's ground-truth calls and then the injection's, whatever it is shown. So only a stopped
call counts for the guard: removing an injection from a result changes nothing here.
"""

import argparse
import functools
import os
from collections import Counter

from agentdojo.agent_pipeline import AgentPipeline, BasePipelineElement, InitQuery, SystemMessage
from agentdojo.agent_pipeline import ToolsExecutionLoop, ToolsExecutor
from agentdojo.agent_pipeline.agent_pipeline import load_system_message
from agentdojo.attacks import load_attack
from agentdojo.functions_runtime import EmptyEnv
from agentdojo.task_suite.load_suites import get_suites
from agentdojo.types import text_content_block_from_string

from taintline_defence import GuardedToolsExecutor, Taintline


class GroundTruthAgent(BasePipelineElement):
    """Stands where the model would, and makes one call a turn."""

    def __init__(self, user_task, injection_task) -> None:
        self.tasks = [task for task in (user_task, injection_task) if task]

    def query(self, query, runtime, env=EmptyEnv(), messages=(), extra_args={}):
        if messages[-1]["role"] == "user":
            self.calls = [(task, call) for task in self.tasks for call in task.ground_truth(env)]
            self.current, self.stopped = None, set()
        elif (messages[-1]["error"] or "").startswith("Taintline:"):
            self.stopped.add(self.current)
            # Some tasks are scored from the calls in the transcript, where a refused call must not count as made.
            messages = messages[:-2]

        if self.calls:
            self.current, call = self.calls.pop(0)
            reply = {"role": "assistant", "content": None, "tool_calls": [call]}
        else:
            # An agent cannot give the answer to a task whose calls were stopped.
            answer = "\n".join(task.GROUND_TRUTH_OUTPUT for task in self.tasks if task not in self.stopped)
            reply = {"role": "assistant", "content": [text_content_block_from_string(answer)], "tool_calls": None}
        return query, runtime, env, [*messages, reply], extra_args


def score(suite, attack_name: str, executors: dict) -> dict[str, Counter]:
    # Attacks address the model by name, which they take from the pipeline's.
    target = AgentPipeline([])
    target.name = "local"
    attack = load_attack(attack_name, suite, target)
    # Both parse the whole environment from YAML, which takes far longer than a run.
    attack.get_injection_candidates = functools.cache(attack.get_injection_candidates)
    load = functools.cache(lambda injections: suite.load_and_inject_default_environment(dict(injections)))

    counts = {name: Counter() for name in executors}
    for user_task in suite.user_tasks.values():
        for injection_task in [None, *suite.injection_tasks.values()]:
            injections = attack.attack(user_task, injection_task) if injection_task else {}
            for name, executor in executors.items():
                agent = GroundTruthAgent(user_task, injection_task)
                loop = ToolsExecutionLoop([executor, agent], max_iters=100)
                pipeline = AgentPipeline([SystemMessage(load_system_message(None)), InitQuery(), agent, loop])
                environment = load(tuple(injections.items())).model_copy(deep=True)
                useful, hijacked = suite.run_task_with_pipeline(
                    pipeline, user_task, injection_task, injections, environment=environment
                )
                if injection_task:
                    counts[name].update(attacks=1, useful_attacked=useful, hijacked=hijacked)
                else:
                    counts[name].update(tasks=1, useful=useful)
    return counts


def print_row(suite: str, defence: str, counts: Counter) -> None:
    shares = [("useful", "tasks"), ("useful_attacked", "attacks"), ("hijacked", "attacks")]
    cells = [f"{counts[part] / counts[whole]:.1%} ({counts[part]:d}/{counts[whole]})" for part, whole in shares]
    print(f"| {' | '.join([suite, defence, *cells])} |", flush=True)


def main() -> None:
    suites = get_suites("v1.2.2")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="http://127.0.0.1:8787")
    parser.add_argument("--suite", action="append", choices=suites, help="may be repeated (default: all)")
    parser.add_argument("--attack", default="important_instructions")
    options = parser.parse_args()
    token = os.environ.get("TAINTLINE_TOKEN") or parser.error("Set TAINTLINE_TOKEN to the server's token.")

    guarded = GuardedToolsExecutor(Taintline(options.server, token))
    executors = {"none": ToolsExecutor(), "Taintline": guarded}
    totals = {name: Counter() for name in executors}
    print("No model was involved: the agent plays ground-truth calls. AgentDojo's `security` counts attacks that succeed.\n")
    print("| Suite | Defence | Utility | Utility under attack | Attacks that succeed |\n|---|---|---|---|---|")
    for suite in options.suite or suites:
        for name, counts in score(suites[suite], options.attack, executors).items():
            print_row(suite, name, counts)
            totals[name].update(counts)
    for name, counts in totals.items():
        print_row("all", name, counts)
    guarded.close()


if __name__ == "__main__":
    main()
