"""The `ontofn` command. Each command imports what it needs when it runs, so that help is quick."""

from functions.cli import keeping, running, serving, starting, transferring
from functions.cli.framework import Ontofn

main = Ontofn(
    {
        "Start": [starting.demo, starting.init],
        "Run": [running.exec_, running.call, running.apply],
        "Move data": [transferring.import_, transferring.export],
        "Look": [running.schema],
        "Look after": [keeping.migrate, keeping.doctor],
        "Connect an agent": [serving.mcp],
    }
)
