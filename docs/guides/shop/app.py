from agent import agent
from fastapi import FastAPI

app = FastAPI()


@app.get("/ask")
async def ask(question: str) -> str:
    result = await agent.ainvoke({"messages": question})
    return result["messages"][-1].text
