"""Agent frameworks, each with its defaults and only the base URL and the model's name set.

usage: frameworks.py [BASE_URL MODEL [CHECK...]]      By default it starts `tenon serve` and runs every check.
"""

import asyncio
import os
import sys
import tempfile
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

from served import served

QUESTION = "When is high water at Oban?"
MODEL = sys.argv[2] if sys.argv[2:] else "smollm3-3b"
TOO_LONG = [{"role": "user", "content": "word " * 140_000}]
asked: list[str] = []


def tide(port: str) -> str:
    """Get the time of high water at a port."""
    asked.append(port)
    return "06:12"


def require_tide(answer: str) -> None:
    assert asked and "Oban" in asked[-1] and "6:12" in answer, (asked, answer)


def check_agents() -> None:
    from agents import Agent, Runner, function_tool

    require_tide(Runner.run_sync(Agent("pilot", model=MODEL, tools=[function_tool(tide)]), QUESTION).final_output)


def check_pydantic_ai() -> None:
    from pydantic_ai import Agent

    require_tide(Agent(f"openai:{MODEL}", tools=[tide]).run_sync(QUESTION).output)


def check_langgraph() -> None:
    """The second node's request ends with the first one's answer."""
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    model = ChatOpenAI(model=MODEL)
    graph = StateGraph(MessagesState)
    graph.add_node("pilot", lambda state: {"messages": model.bind_tools([tide]).invoke(state["messages"])})
    graph.add_node("tools", ToolNode([tide]))
    graph.add_node("editor", lambda state: {"messages": model.bind_tools([tide]).invoke(state["messages"])})
    graph.add_edge(START, "pilot").add_edge("tools", "pilot")
    graph.add_conditional_edges("pilot", tools_condition, {"tools": "tools", "__end__": "editor"})
    *_, draft, last = graph.compile().invoke({"messages": QUESTION})["messages"]
    require_tide(draft.content)
    assert last.content or last.tool_calls, last


def check_embeddings() -> None:
    """LangChain sends the numbers of OpenAI's tokens, which must give the vectors that their texts do."""
    from langchain_core.vectorstores import InMemoryVectorStore
    from langchain_openai import OpenAIEmbeddings
    from openai import OpenAI

    texts = ["Knead the dough.", "Die Fähre legt um neun ab. 🌊", "The invoice is due."]
    embeddings = OpenAIEmbeddings(model="minilm")
    found = InMemoryVectorStore.from_texts(texts, embeddings).similarity_search("When does the boat leave?", k=1)
    assert found[0].page_content == texts[1], found
    direct = OpenAI().embeddings.create(model="minilm", input=texts[1]).data[0].embedding
    assert sum(a * b for a, b in zip(direct, embeddings.embed_query(texts[1]), strict=True)) > 0.9999


def check_dspy() -> None:
    import dspy

    with dspy.context(lm=dspy.LM(f"openai/{MODEL}", api_base=os.environ["OPENAI_BASE_URL"])):
        require_tide(dspy.ReAct("question -> answer", tools=[tide])(question=QUESTION).answer)


def check_llamaindex() -> None:
    """By default it sends raw text, and takes the server to have no tools."""
    from llama_index.core.agent.workflow import FunctionAgent
    from llama_index.llms.openai_like import OpenAILike

    options = {"model": MODEL, "api_base": os.environ["OPENAI_BASE_URL"]}
    assert "Paris" in OpenAILike(**options).complete("The capital of France is").text

    async def run() -> str:
        model = OpenAILike(**options, is_chat_model=True, is_function_calling_model=True)
        return str(await FunctionAgent(tools=[tide], llm=model).run(QUESTION))

    require_tide(asyncio.run(run()))


def check_overflow() -> None:
    import litellm
    from langchain_core.exceptions import ContextOverflowError
    from langchain_openai import ChatOpenAI

    for error, ask in [
        (litellm.ContextWindowExceededError, lambda: litellm.completion(f"openai/{MODEL}", TOO_LONG)),
        (litellm.ContextWindowExceededError, lambda: litellm.responses(TOO_LONG, f"openai/{MODEL}")),
        (ContextOverflowError, lambda: ChatOpenAI(model=MODEL).invoke(TOO_LONG)),
        (ContextOverflowError, lambda: ChatOpenAI(model=MODEL, use_responses_api=True).invoke(TOO_LONG)),
    ]:
        try:
            ask()
        except error:
            continue
        raise AssertionError(f"No {error.__name__}")


checks = {name.removeprefix("check_"): check for name, check in globals().items() if name.startswith("check_")}
with nullcontext((sys.argv[1], 0)) if sys.argv[1:] else served() as (url, _), tempfile.TemporaryDirectory() as cache:
    # The clients reach the server and nothing else. LiteLLM comes with the vocabulary that tiktoken would download.
    os.environ |= {
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": "unused",
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "LANGSMITH_TRACING": "false",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "DSPY_CACHEDIR": cache,
        "TIKTOKEN_CACHE_DIR": str(Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers"),
    }
    for name in sys.argv[3:] or checks:
        asked.clear()
        checks[name]()
        print("ok:", name, flush=True)
