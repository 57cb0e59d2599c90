"""The arguments and options that several commands share."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from rst_from_scratch.formats.names import INPUTS, OUTPUTS, READABLE, as_path

SEGMENTERS = "What cuts raw text into EDUs: segmenter, segmenter-roberta, segmenter-multilingual, or a file."
_READ_AS = "Read as this format, and only such files of a folder"


class Command(click.Command):
    """Refuses a second value for an option that takes one. Click alone would drop the first in silence."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(context).parse_args(list(args))
        for option in given:
            takes_one = isinstance(option, click.Option) and not option.multiple and not option.is_flag
            if takes_one and given.count(option) > 1:
                raise click.UsageError(f"{'/'.join(option.opts)} is given more than once: give one.", context)
        return super().parse_args(context, args)


def path(value: str) -> str:
    """The type of every path. A shell leaves the ~ of --output=~/a alone."""
    if not value:
        raise click.BadParameter("the path is empty.")
    return str(as_path(value))


def source_format(flag: str, name: str, help: str, known: tuple[str, ...] = READABLE) -> Callable[[Any], Any]:
    choice = click.Choice(known, case_sensitive=False)
    return click.option(flag, name, type=choice, metavar="FORMAT", help=help)


def labels(default: str, help: str) -> Callable[[Any], Any]:
    choice = click.Choice(["coarse", "fine"])
    return click.option("--labels", type=choice, default=default, show_default=True, help=help)


def output(metavar: str, help: str, required: bool = False) -> Callable[[Any], Any]:
    return click.option("-o", "--output", type=path, metavar=metavar, required=required, help=help)


def edu_range(value: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", value.strip())
    if not match:
        raise click.BadParameter(f"{value!r} is not a range such as 10-25.")
    return int(match[1]), int(match[2] or match[1])


def settings(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for value in values:
        name, equals, text = value.partition("=")
        name = name.strip()
        if not name or not equals:
            raise click.BadParameter(f"{value!r} is not NAME=VALUE.")
        if name in chosen:
            raise click.BadParameter(f"{name} is set more than once: give one value.")
        chosen[name] = text.strip()
    return chosen


def _jobs(context: click.Context, option: click.Parameter, value: int) -> int:
    if value == -1:
        from joblib import cpu_count

        return cpu_count()
    if value < 1:
        raise click.BadParameter("give a number from 1, or -1 for one process a core.")
    return value


def many_documents(to_formats: tuple[str, ...] = OUTPUTS) -> Callable[[Any], Any]:
    """What parse, segment and convert share: the fields of `files.Plan`."""
    shared = [
        click.argument("inputs", nargs=-1, required=True, metavar="INPUT...", type=path),
        click.option(
            "--to",
            type=click.Choice(to_formats, case_sensitive=False),
            metavar="FORMAT",
            help=f"Write as {', '.join(to_formats)}. The extension of -o FILE says it too.",
        ),
        output("PATH", "A file, or a folder for several documents' files. Default: standard output."),
        source_format("--from", "source_format", f"{_READ_AS}: {', '.join(INPUTS)}.", INPUTS),
        click.option("--text-column", default="text", metavar="NAME", help="In a table. Default: text."),
        click.option("--id-column", default="id", metavar="NAME", help="Names each row. Default: id."),
        click.option("-j", "--jobs", default=1, metavar="N", callback=_jobs, help="N documents at a time."),
        overwrite,
    ]

    def decorate(command: Any) -> Any:
        for add in reversed(shared):
            command = add(command)
        return command

    return decorate


folders = partial(click.option, type=path, multiple=True, metavar="DIR")
read_as = source_format("--from", "source_format", f"{_READ_AS}: {', '.join(READABLE)}.")
flatten = click.option(
    "--flatten", is_flag=True, help="Make a cascade of one multinuclear relation one node."
)
model = click.option(
    "--model",
    metavar="NAME|PATH",
    help="chart (the default), transition, chart-roberta, chart-multilingual, or a model file.",
)
segmenter = click.option("--segmenter", metavar="NAME|PATH", help=SEGMENTERS)
search = click.option(
    "--search",
    type=click.Choice(["paragraphs", "sentences", "full"]),
    help="What the chart parser keeps whole; full keeps nothing whole and is slowest.",
)
overwrite = click.option("--overwrite", is_flag=True, help="Replace what the output holds already.")
skip_bad = click.option("--skip-bad", is_flag=True, help="Name and leave out what is bad or missing.")
any_language = click.option(
    "--any-language", is_flag=True, help="Go on even if a text is not in the model's language."
)
set_one = click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=settings, help="Change a setting."
)
