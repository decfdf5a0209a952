"""The `ontofn` command. Each command imports what it needs when it runs, so that help is quick."""

from functions.cli import hosting, keeping, reviewing, running, serving, starting, transferring
from functions.cli.framework import Ontofn

main = Ontofn(
    {
        "Start": [starting.demo, starting.init],
        "Run": [running.exec_, running.call, running.apply],
        "Review": [
            reviewing.log,
            reviewing.undo,
            reviewing.proposals,
            reviewing.approve,
            reviewing.reject,
        ],
        "Move data": [transferring.import_, transferring.export],
        "Look": [running.schema, starting.stubs],
        "Look after": [
            keeping.migrate,
            keeping.backup,
            keeping.prune,
            keeping.copy,
            keeping.doctor,
        ],
        "Serve": [serving.mcp, hosting.serve, hosting.token],
    }
)
