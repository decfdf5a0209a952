"""For `--confirm`: asks the agent's person about a plan, and keeps it until they answer."""

import asyncio
import json
import secrets
from collections import defaultdict
from typing import NamedTuple

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError

from functions.actions.submission import Unconfirmed
from functions.tools.definition import Call
from functions.tools.replies import question
from ontology.errors import Refused
from ontology.plan import Plan

_MINUTES_TO_ANSWER = 15
_MOST_PER_USER = 32
_APPLY = "apply"
# A box to tick, so that a client which accepts every empty form does not say yes by itself.
_FORM = {
    "type": "object",
    "properties": {_APPLY: {"type": "boolean", "title": "Yes, go ahead", "default": False}},
    "required": [_APPLY],
}

Context = ServerRequestContext[object]


class _WaitingPlan(NamedTuple):
    """A plan that awaits an answer, with the identity of the call that made it."""

    call: str
    plan: Plan


class Confirmations:
    """The plans that await a person's answer.

    A client holds only a random ticket, which is good once, for one user and one call.
    """

    def __init__(self) -> None:
        self._waiting: dict[str | None, dict[str, _WaitingPlan]] = defaultdict(dict)

    async def ask(
        self, context: Context, call: Call, asked: Unconfirmed
    ) -> Plan | types.InputRequiredResult:
        """Ask the person, and return the plan if they agree. Raise `Refused` if they do not.

        From protocol 2026-07-28 on, this returns the question for the client to ask instead, and
        the answer comes as another request.
        """
        _check_can_ask(context)
        form = types.ElicitRequestFormParams(message=question(asked), requested_schema=_FORM)
        ticket = self._keep(call, asked.plan)
        if context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
            return self._plan_if_agreed(call, ticket, await _elicit(context, form))
        requests: types.InputRequests = {_APPLY: types.ElicitRequest(params=form)}
        return types.InputRequiredResult(input_requests=requests, request_state=ticket)

    def answered(self, call: Call, request: types.CallToolRequestParams) -> Plan | None:
        """Return the plan that this request agrees to, or None if it answers no question."""
        if request.request_state is None:
            return None
        return self._plan_if_agreed(
            call, request.request_state, (request.input_responses or {}).get(_APPLY)
        )

    def _keep(self, call: Call, plan: Plan) -> str:
        """Keep a plan for a while, and return its ticket. A user with too many loses the oldest."""
        own = self._waiting[call.user]
        ticket = secrets.token_urlsafe(32)
        if len(own) == _MOST_PER_USER:
            del own[next(iter(own))]
        own[ticket] = _WaitingPlan(_identity(call), plan)
        asyncio.get_running_loop().call_later(_MINUTES_TO_ANSWER * 60, own.pop, ticket, None)
        return ticket

    def _plan_if_agreed(self, call: Call, ticket: str, answer: object) -> Plan:
        """Use up a ticket, and return its plan if the answer is yes. Otherwise raise `Refused`."""
        own = self._waiting[call.user]
        if ticket not in own or own[ticket].call != _identity(call):
            raise Refused(
                "No plan of this call waits for an answer: it was answered before, or waited too "
                "long. Nothing was applied now. See list_actions, and if need be call again."
            )
        plan = own.pop(ticket).plan
        match answer:
            case types.ElicitResult(action="accept", content=dict(form)) if (
                form.get(_APPLY) is True
            ):
                return plan
        raise Refused("The person did not agree, so nothing was applied. Ask them what to change.")


def _check_can_ask(context: Context) -> None:
    """Raise `Refused` unless the client can show its person a form."""
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    # A client that names no mode of elicitation supports forms.
    if modes is None or (modes.url is not None and modes.form is None):
        raise Refused(
            "This server runs with --confirm, and this client cannot ask the person (MCP "
            "elicitation), so nothing was applied. Use a client that can, or --propose instead."
        )


async def _elicit(
    context: Context, form: types.ElicitRequestFormParams
) -> types.ElicitResult | None:
    """Send the form to the client, and return its answer, or None if it fails to get one."""
    try:
        with anyio.fail_after(_MINUTES_TO_ANSWER * 60):
            return await context.session.elicit_form(
                form.message, form.requested_schema, context.request_id
            )
    except (MCPError, ValidationError, TimeoutError):
        return None


def _identity(call: Call) -> str:
    """Return a text that is equal for two calls of one tool with the same arguments."""
    return json.dumps([call.name, call.arguments], sort_keys=True)
