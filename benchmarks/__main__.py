"""Runs the benchmarks, and prints ontofn's times next to a peer's from the same run.

A peer is the usual way to do the same job without ontofn, such as SQLAlchemy's ORM.
"""

from pathlib import Path

import click

from benchmarks import (
    actions,
    batches,
    calls,
    chains,
    console,
    contracts,
    data,
    documents,
    redlines,
    scale,
    search,
    server,
    sync,
)
from benchmarks.merges import scores as merge_scores
from benchmarks.odd_changes import scores as odd_scores
from benchmarks.workbook_edits import scores, speed
from benchmarks.workbook_edits.pairs import pairs_in
from cluster import programs, scratch_cluster


def on_each_database(part):
    """Return a benchmark that runs `part` on SQLite, and on PostgreSQL if it is installed.

    `part` receives the database's name, a function that returns the URL of an empty database, and
    the number of rounds.
    """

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
    "diffs": lambda _: before_and_after(
        "Diff of rows", *map("{:,}".format, documents.SIZES), documents.diffs_at_two_sizes()
    ),
    "chains": lambda rounds: against_peers("Ten chained edits", chains.compare(rounds)),
    "redlines": lambda rounds: against_peers("Redline of a contract", redlines.compare(rounds)),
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
    "proposals": on_each_database(
        lambda name, new, rounds: before_and_after(
            f"{name}, ms", *map("{:,}".format, console.EDITS), console.first_page(new, rounds)
        )
    ),
    "search": on_each_database(
        lambda name, new, rounds: before_and_after(
            name, *map("{:,}".format, search.SIZES), search.compare(new, rounds)
        )
    ),
    "sync": on_each_database(
        lambda name, new, rounds: against_peers(name, sync.compare(new(), rounds))
    ),
    "odd-changes": odd_scores.print_scores,
    "batches": lambda _: batches.compare(),
    "endurance": lambda _: before_and_after("Calls", "500", "5,500", calls.endure()),
}


@click.command()
@click.option("--rounds", default=7, help="Report the median of this many rounds.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run just these parts.")
@click.option(
    "--files",
    type=click.Path(path_type=Path),
    help="Report what one edit loses from each Office file in this folder.",
)
@click.option(
    "--edits",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Repeat the edits in this folder of NAME-before.xlsx and NAME-after.xlsx, and score them.",
)
@click.option(
    "--versions",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Redline each two of this folder's NAME-*.docx that have one NAME, and score the results.",
)
@click.option(
    "--merges",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Merge unrelated edits with each edit in a folder for --edits or --versions.",
)
@click.option("--sample", type=int, help="Score --merges on only this many of the pairs.")
@click.option("--quick", is_flag=True, help="Score without the validator, and time no edits.")
def main(rounds, only, files, edits, versions, merges, sample, quick):
    """Run the benchmarks: all of them, or only those that the options ask for."""
    if edits:
        repeat_edits(edits, quick)
    if versions:
        if not redlines.pairs_in(versions):
            raise click.UsageError(f"{versions} has no two files such as A-1.docx and A-2.docx.")
        redlines.print_scores(versions, should_validate=not quick)
    if merges:
        merge_scores.print_scores(merges, sample, should_validate=not quick)
    if files:
        for name, ours, theirs in documents.losses_in(files):
            print(f"{name:36}ours: {_listed(ours):10} plain library: {_listed(theirs)}")
    for name in only if only or files or edits or versions or merges else PARTS:
        PARTS[name](rounds)


def repeat_edits(folder, is_quick):
    if not (pairs := pairs_in(folder)):
        raise click.UsageError(f"{folder} has no NAME-before.xlsx with a NAME-after.xlsx.")
    scores.print_scores(pairs, should_validate=not is_quick)
    if not is_quick:
        against_peers("One edit, with results", speed.compare(pairs))


def _listed(losses):
    """Return a file's losses as text, or "-" if the file could not be edited."""
    if losses is None:
        return "-"
    return ", ".join(losses) or "nothing"


def against_peers(title, results):
    """Print a table of (job, peer, target ratio, our seconds, the peer's seconds)."""
    print(f"\n{title:24}{'peer':20}{'ours':>11}{'peer':>11}{'ratio':>7}{'target':>8}")
    for job, peer, target, ours, theirs in results:
        times = f"{ours * 1000:8.1f} ms{theirs * 1000:8.1f} ms"
        print(f"{job:24}{peer:20}{times}{ours / theirs:7.2f}{target or '':>8}", flush=True)


def before_and_after(title, first, second, results):
    """Print a table of (measure, first value, second value), with the ratio of the two."""
    print(f"\n{title:24}{first:>11}{second:>11}{'ratio':>7}")
    for measure, before, after in results:
        print(f"{measure:24}{before:11.1f}{after:11.1f}{after / before:7.2f}", flush=True)


if __name__ == "__main__":
    main()
