"""Pydantic AI: the plain tool loop, and its local keyword tool search."""

from catalogue import functions
from pydantic import Field
from pydantic_ai import Agent
from pydantic_ai.capabilities import ToolSearch
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from tasks import INSTRUCTIONS, Task

PACKAGES = ("pydantic-ai-slim", "openai")


def build(task: Task, config: str, size: int, base_url: str):
    capabilities = {
        "default": [],
        "search": [ToolSearch(tools="all")],
        "search_tuned": [ToolSearch(tools="all", max_results=1)],
    }[config]
    tools = functions(task, size, describe)
    agent = Agent(chat_model(base_url), instructions=INSTRUCTIONS, tools=tools, capabilities=capabilities)

    async def serve() -> str:
        return (await agent.run(task.goal)).output

    return serve


def describe(text: str):
    return Field(description=text)


def chat_model(base_url: str) -> OpenAIChatModel:
    return OpenAIChatModel("gpt-4.1", provider=OpenAIProvider(base_url=base_url, api_key="unused"))
