"""Prints our time as a ratio to a peer's, both measured in this run."""

from pathlib import Path

import click

from benchmarks import actions, batches, calls, console, contracts, data, documents, scale, server
from cluster import programs, scratch_cluster


def on_each_database(part):
    """`part` gets a function that gives the URL of an empty database."""

    def run(rounds):
        part("SQLite", lambda: "sqlite:///ontofn.db", rounds)
        if programs():
            with scratch_cluster(durable=True) as new_database:
                part("PostgreSQL", new_database, rounds)

    return run


PARTS = {
    "data": on_each_database(
        lambda name, new, rounds: against_peers(name, data.compare(new(), rounds))
    ),
    "actions": on_each_database(
        lambda name, new, _: against_peers(name, actions.throughput(new()))
    ),
    "history": on_each_database(
        lambda name, new, _: before_and_after(name, "1,000", "100,000", actions.with_history(new()))
    ),
    "scale": lambda _: before_and_after("Rows", *map("{:,}".format, scale.SIZES), scale.compare()),
    "calls": lambda rounds: against_peers("Calls", calls.compare(rounds)),
    "workbook": lambda _: against_peers("100,000 rows", documents.one_cell()),
    "contracts": lambda _: contracts.change_a_clause(),
    "server": on_each_database(
        lambda name, new, rounds: against_peers(name, server.throughput(new(), rounds))
    ),
    "crowd": on_each_database(lambda name, new, _: server.crowd(name, new())),
    "console": on_each_database(
        lambda name, new, rounds: before_and_after(
            name, "1,000", "1,000,000", console.list_page(new, rounds)
        )
    ),
    "batches": lambda _: batches.compare(),
    "endurance": lambda _: before_and_after("Calls", "500", "5,500", calls.endure()),
}


@click.command()
@click.option("--rounds", default=7, help="Each figure is the median of this many.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run just these parts.")
@click.option(
    "--files", type=click.Path(path_type=Path), help="Count losses on these Office files."
)
def main(rounds, only, files):
    for name, *losses in documents.losses_in(files) if files else ():
        ours, theirs = ("-" if x is None else ", ".join(x) or "nothing" for x in losses)
        print(f"{name:36}ours: {ours:10} plain library: {theirs}")
    for name in only or (() if files else PARTS):
        PARTS[name](rounds)


def against_peers(title, results):
    print(f"\n{title:24}{'peer':20}{'ours':>11}{'peer':>11}{'ratio':>7}{'target':>8}")
    for job, peer, target, ours, theirs in results:
        times = f"{ours * 1000:8.1f} ms{theirs * 1000:8.1f} ms"
        print(f"{job:24}{peer:20}{times}{ours / theirs:7.2f}{target or '':>8}", flush=True)


def before_and_after(title, first, second, results):
    print(f"\n{title:24}{first:>11}{second:>11}{'ratio':>7}")
    for measure, before, after in results:
        print(f"{measure:24}{before:11.1f}{after:11.1f}{after / before:7.2f}", flush=True)


if __name__ == "__main__":
    main()
