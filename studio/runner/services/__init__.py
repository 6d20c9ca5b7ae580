"""Requests that are not runs. Each handler is imported on first use."""

from ...protocol import evals, services

HANDLERS: dict[type, str] = {
    services.ReachModel: "models:reach_model",
    services.ListModels: "models:list_models",
    services.IndexFolder: "parts:index_folder",
    services.SearchFolder: "parts:search_folder",
    services.ListTools: "parts:list_tools",
    services.ListMemories: "memories:list_memories",
    services.PutMemory: "memories:put_memory",
    services.DeleteMemory: "memories:delete_memory",
    evals.CheckState: "scoring:check_state",
    evals.Judge: "scoring:judge",
}
