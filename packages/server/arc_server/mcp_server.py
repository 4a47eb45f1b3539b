"""The pipeline, served over MCP on stdin and stdout."""

from typing import Any, cast

import mcp_types as types
from anyio import AsyncFile
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from arc_core import wire
from arc_server.client_pipes import client_pipes
from arc_server.instructions import instructions
from arc_server.pipeline.pipeline import Pipeline, UnknownTool
from arc_server.reply import Reply
from arc_server.tool import Tool


def mcp_server(pipeline: Pipeline, version: str) -> Server[Any]:
    async def list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(tool) for tool in pipeline.offered.values()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            tool = pipeline.tool(params.name)
        except UnknownTool as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        progress = context.session.report_progress
        return _sent(await pipeline.call(tool, params.arguments or {}, progress))

    server: Server[Any] = Server(
        "arc-control",
        version=version,
        instructions=instructions(pipeline.offered),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # By default it opens a tracing span for each request, which nothing here exports.
    server.middleware.clear()
    return server


async def serve_stdio(server: Server[Any]) -> None:
    """Returns when stdin closes."""
    with client_pipes() as pipes:
        # The SDK only iterates over the one, and writes to and flushes the other.
        files = cast("AsyncFile[str] | None", pipes)
        async with stdio_server(files, files) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


def _listed(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.traits.title,
        description=tool.description,
        input_schema=tool.arguments.flat_schema(),
        annotations=types.ToolAnnotations.model_validate(tool.annotations),
    )


def _sent(reply: Reply) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=wire.encode(reply.body))]
    for image in reply.images:
        content.append(types.ImageContent(data=image.base64, mime_type=image.mime_type))
    return types.CallToolResult(content=content, is_error=not reply.ok)
