"""The `ontofn` command. Each command imports what it needs when it runs, so that help is quick."""

from functions.cli.commands.apply import apply
from functions.cli.commands.call import call
from functions.cli.commands.demo import demo
from functions.cli.commands.doctor import doctor
from functions.cli.commands.exec import exec_
from functions.cli.commands.history import log, undo
from functions.cli.commands.init import init
from functions.cli.commands.maintenance import backup, copy, migrate, prune
from functions.cli.commands.mcp import mcp
from functions.cli.commands.proposals import approve, proposals, refresh, reject
from functions.cli.commands.schema import schema
from functions.cli.commands.serve import serve
from functions.cli.commands.stubs import stubs
from functions.cli.commands.sync import sync
from functions.cli.commands.token import token
from functions.cli.commands.transfer import export, import_
from functions.cli.framework import Ontofn

main = Ontofn(
    {
        "Start": [demo, init],
        "Run": [exec_, call, apply],
        "Review": [log, undo, proposals, approve, reject, refresh],
        "Move data": [sync, import_, export],
        "Look": [schema, stubs],
        "Look after": [migrate, backup, prune, copy, doctor],
        "Serve": [mcp, serve, token],
    }
)
