"""Remote threads, in databases and on LangGraph servers, converted to our own events."""

from ...protocol import remote

HANDLERS: dict[type, str] = {
    remote.ListThreads: ".remote.browsing:list_threads",
    remote.FetchThread: ".remote.browsing:fetch_thread",
    remote.CopyThread: ".remote.copying:copy_thread",
    remote.ListGraphs: ".remote.graphs:list_graphs",
    remote.DrawGraph: ".remote.graphs:draw_graph",
    remote.RunOnServer: ".remote.server_runs:run",
    remote.AwaitServer: ".remote.rejoining:wait",
    remote.CancelOnServer: ".remote.server_runs:cancel",
}
