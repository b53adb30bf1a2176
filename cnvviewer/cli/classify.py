"""Choose markers that tell two classes apart, and predict other samples."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cnvviewer.cli.terminal import print_table, remark, shown_progress
from cnvviewer.core.model.errors import SettingError

if TYPE_CHECKING:
    import polars as pl

    from cnvviewer.core.cohort.classifier import Classifier


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("matrix", type=Path, metavar="MATRIX", help="a row a feature, a column a sample")
    add("--labels", type=Path, required=True, metavar="TABLE", help="a row a sample")
    add("--column", required=True, metavar="NAME", help="the column of TABLE with the classes")
    add("--groups", nargs=2, metavar=("A", "B"), help="the two classes, if the column has more")
    add("--train", metavar="COLUMN=VALUE", help="train on these samples only; predict the others")
    add("--predict", type=Path, metavar="MATRIX", help="predict the samples of this table")
    add("--json", action="store_true", help="print everything as JSON")

    add = parser.add_argument_group("scale", "the values must be logs").add_argument
    add("--clip", nargs=2, type=float, metavar=("LOW", "HIGH"), help="limit the values first")
    add("--log2", action="store_true", help="take logs of raw intensities")
    add("--keep-scale", action="store_true", help="accept large values as they are")

    add = parser.add_argument_group("method").add_argument
    add("--sigma", type=noise, default=0.3, metavar="X", help="added noise, or `measured` (0.3)")
    add("--replicates", type=int, default=100, metavar="B", help="noisy copies (100)")
    add("--max-p", type=int, default=200, metavar="P", help="most markers to try (200)")
    add("--markers", type=int, metavar="P", help="predict with this many, not the best number")
    add("--no-nested", dest="nested", action="store_false", help="skip the nested estimate")
    add("--seed", type=int, default=0, metavar="N", help="of the noise and the folds (0)")


def noise(text: str) -> float | None:
    return None if text.lower() == "measured" else float(text)


def run(arguments: argparse.Namespace) -> int:
    import polars as pl

    from cnvviewer.core.cohort.attributes import read_attributes
    from cnvviewer.core.cohort.classifier import train
    from cnvviewer.core.cohort.matrix import Scale, read_matrix
    from cnvviewer.core.cohort.percentile10 import Bootstrap

    bootstrap = Bootstrap(arguments.sigma, arguments.replicates, arguments.max_p, arguments.seed)
    scale = Scale(arguments.log2, arguments.clip, arguments.keep_scale)
    if arguments.train and "=" not in arguments.train:
        raise SettingError("--train takes COLUMN=VALUE, as in split=train")
    matrix = scale.apply(read_matrix(arguments.matrix))
    new = scale.apply(read_matrix(arguments.predict)) if arguments.predict else None
    attributes = read_attributes(arguments.labels, matrix.samples)
    known = groups = attributes.groups(arguments.column, arguments.groups)
    if arguments.train:
        chosen = attributes.having(*arguments.train.split("=", 1))
        groups = replace(known, first=known.first & chosen, second=known.second & chosen)
    with shown_progress() as job:
        classifier = train(matrix, groups, bootstrap, arguments.markers, arguments.nested, job)
    predictions = classifier.predict(matrix, known).filter(~(groups.first | groups.second))
    if new:
        predictions = pl.concat([predictions, classifier.predict(new)], how="diagonal")
    notes = [*matrix.notes, *attributes.notes, *classifier.notes]
    remark(notes)
    if arguments.json:
        report = classifier.as_json() | {"predictions": predictions.to_dicts(), "notes": notes}
        print(json.dumps(report, indent=1))
    else:
        _print(classifier, predictions)
    return 0


def _print(classifier: "Classifier", predictions: "pl.DataFrame") -> None:
    print(*classifier.summary(), sep="\n", end="\n\n")
    print_table(classifier.marker_table())
    if len(predictions):
        print()
        print_table(predictions)
    if tested := predictions["known"].count():
        right = predictions["predicted"] == predictions["known"]
        print(
            f"\nRight on {right.sum()} of {tested} samples of known class; "
            f"{(right & predictions['confident']).sum()} of them with confidence."
        )
