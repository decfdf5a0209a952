"""Prints our time as a ratio to a peer's, both measured in this run."""

import click

from benchmarks import data, scale
from tests.support.cluster import programs, scratch_cluster


@click.command()
@click.option("--rounds", default=7, help="Each figure is the median of this many.")
@click.option("--only", type=click.Choice(["sqlite", "postgresql", "scale"]), help="Run one part.")
def main(rounds, only):
    if only in (None, "sqlite"):
        report("SQLite", data.compare("sqlite:///ontofn.db", rounds))
    if only in (None, "postgresql") and programs():
        with scratch_cluster(durable=True) as new_database:
            report("PostgreSQL", data.compare(new_database(), rounds))
    if only in (None, "scale"):
        small, large = scale.SIZES
        print(f"\n{'Rows':20}{small:>10,}{large:>11,}{'ratio':>7}{'target':>8}")
        for measure, target, small, large in scale.compare():
            print(f"{measure:20}{small:10.1f}{large:11.1f}{large / small:7.2f}{target:8.2f}")


def report(title, results):
    print(f"\n{title:16}{'peer':20}{'ours':>9}{'peer':>9}{'ratio':>7}{'target':>8}")
    for job, peer, target, ours, theirs in results:
        times = f"{ours * 1000:6.0f} ms{theirs * 1000:6.0f} ms"
        print(f"{job:16}{peer:20}{times}{ours / theirs:7.2f}{target:8.2f}", flush=True)


main()
