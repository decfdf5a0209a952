"""MCP over streamable HTTP, for whichever user each request comes from."""

from contextlib import AbstractAsyncContextManager

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Receive, Scope, Send

from functions.project import Project
from functions.serve.mcp.confirmation import Context
from functions.serve.mcp.server import Run, mcp_server
from functions.tools import ToolOptions


class McpEndpoint:
    """The ASGI app at `/mcp`.

    It must sit behind `Authentication`, which checks `Host`, `Origin` and the token, and puts the
    project as the token's user in `scope["state"]["project"]`.
    """

    def __init__(self, options: ToolOptions, run: Run) -> None:
        self._sessions = StreamableHTTPSessionManager(
            mcp_server(_project_of, options, run),
            security_settings=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )

    def running(self) -> AbstractAsyncContextManager[None]:
        """Return the context that must be open for as long as the endpoint serves."""
        return self._sessions.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK ties a session to the `user` who began it, and hides it from any other user.
        user = _project_in(scope).store.user
        identity = AccessToken(token="", client_id=user.name if user else "", scopes=[])
        owned = {**scope, "user": AuthenticatedUser(identity)}
        await self._sessions.handle_request(owned, receive, send)


async def _project_of(context: Context) -> Project:
    assert context.request is not None, "Every message comes in an HTTP request."
    return _project_in(context.request.scope)


def _project_in(scope: Scope) -> Project:
    project: Project = scope["state"]["project"]
    return project
